# shellcheck shell=bash
# shellcheck source=scripts/lib/common.sh
# Unpacks Debian's arm64 packages into a folder, on a machine of any architecture.

source "$(dirname -- "${BASH_SOURCE[0]}")/common.sh"

# download_arm64 FOLDER APT-ARGUMENT... unpacks what apt downloads in FOLDER/root. apt gets lists of its own in
# FOLDER, since to add the architecture to the system's would upgrade this machine's libc.
download_arm64() (
    local apt=(apt-get -q -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::Cache="$1/cache"
        -o Dir::Cache::Archives="$1" -o Dir::State::Lists="$1/lists" -o Dir::State::status="$1/status"
        -o Dir::State::extended_states="$1/extended_states") package link
    cd "$1" && mkdir -p cache partial lists/partial && touch status || exit
    # apt's own user must be able to write the downloads.
    chmod 755 . && { [[ $(id -u) -ne 0 ]] || chown _apt .; }
    "${apt[@]}" update || true
    "${apt[@]}" "${@:2}" || exit
    for package in ./*.deb; do
        dpkg -x "$package" root || exit
    done
    # An absolute link would lead to this machine's own files.
    while IFS= read -r -d '' link; do
        ln -sfnr "root$(readlink "$link")" "$link" || exit
    done < <(find root -type l -lname '/*' -print0)
)

# unpack_arm64 FOLDER APT-ARGUMENT... makes FOLDER from the packages that this apt command downloads.
unpack_arm64() {
    local folder=$1 scratch status=0
    scratch=$(mktemp -d) || return 1
    # The last step is a rename, so that a folder of this name is always complete.
    download_arm64 "$scratch" "${@:2}" >&2 </dev/null && mkdir -p "${folder%/*}" &&
        mv -T "$scratch/root" "$folder.$$" && mv -T "$folder.$$" "$folder" || status=1
    rm -rf "$scratch" "$folder.$$"
    return $status
}
