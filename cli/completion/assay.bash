# shellcheck shell=bash
# Completion for bash. The program that is being typed gives the words, so they are never stale.

_assay() {
    local word
    COMPREPLY=()
    while IFS=$'\t' read -r word _; do
        case $word in
            '<files>') compopt -o default ;;
            '<folders>') compopt -o dirnames ;;
            *) COMPREPLY+=("$word") ;;
        esac
    done < <("${1/#\~\//$HOME/}" complete "${COMP_LINE:0:COMP_POINT}" 2>/dev/null)
}

complete -F _assay assay
