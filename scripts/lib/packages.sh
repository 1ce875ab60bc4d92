# shellcheck shell=bash
# shellcheck source=scripts/lib/common.sh
# Installs what packages.txt lists.

source "$(dirname -- "${BASH_SOURCE[0]}")/common.sh"

# packages_for PURPOSE... prints one entry a line.
packages_for() {
    local purpose entries
    while read -r purpose entries; do
        [[ $(uname -m) == aarch64 ]] || purpose=${purpose%:cross}
        if [[ -n $purpose && " $* " == *" $purpose "* ]]; then
            tr -s ' ' '\n' <<<"$entries"
        fi
    done <"$root/scripts/lib/packages.txt"
}

is_installed() {
    local choices states
    IFS='|' read -ra choices <<<"$1"
    states=$(dpkg-query --show --showformat='<${db:Status-Status}>' "${choices[@]}" 2>/dev/null) || true
    [[ $states == *'<installed>'* ]]
}

first_that_exists() {
    local choices choice
    IFS='|' read -ra choices <<<"$1"
    for choice in "${choices[@]}"; do
        [[ ${#choices[@]} -gt 1 && -z $(apt-cache madison "$choice") ]] || break
    done
    echo "$choice"
}

apt_install() {
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=300) entry names=()
    if [[ $(id -u) -ne 0 ]]; then
        have sudo || return 1
        apt=(sudo "${apt[@]}")
    fi
    # One broken source fails the update, though the packages may well come from another.
    "${apt[@]}" update || true
    for entry in "$@"; do
        names+=("$(first_that_exists "$entry")")
    done
    "${apt[@]}" install --yes --no-install-recommends "${names[@]}"
}

# install_packages PURPOSE... fails if a package is known to be missing afterwards.
install_packages() {
    local needed missing=() entry
    mapfile -t needed < <(packages_for "$@")
    if ! have dpkg-query || ! have apt-get; then
        say "This is not Debian or Ubuntu. Install your system's equivalents of: ${needed[*]%%|*}"
        return 0
    fi

    say "Packages needed: ${needed[*]%%|*}"
    for entry in "${needed[@]}"; do
        is_installed "$entry" || missing+=("$entry")
    done
    [[ ${#missing[@]} -gt 0 ]] || return 0

    if [[ -z ${ASSAY_NO_INSTALL:-} ]]; then
        say "Installing: ${missing[*]%%|*}"
        apt_install "${missing[@]}" >&2 </dev/null && return 0
    fi
    say "Packages are missing. As root, run: apt-get install ${missing[*]%%|*}"
    return 1
}
