# shellcheck shell=bash
# shellcheck source=scripts/lib/packages.sh
# Gets the libraries that there are adapters for.

source "$(dirname -- "${BASH_SOURCE[0]}")/packages.sh"

acl_root=$cache/acl-20.08

# download_acl FOLDER unpacks the arm64 packages in FOLDER/root. apt gets lists of its own in FOLDER, since
# to add the architecture to the system's would upgrade this machine's libc.
download_acl() (
    local apt=(apt-get -q -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::Cache="$1/cache"
        -o Dir::State::Lists="$1/lists" -o Dir::State::status="$1/status") package
    cd "$1" && mkdir -p cache lists/partial && touch status || exit
    # apt's own user must be able to write the downloads.
    chmod 755 . && { [[ $(id -u) -ne 0 ]] || chown _apt .; }
    "${apt[@]}" update || true
    "${apt[@]}" download libarm-compute20 libarm-compute-dev || exit
    for package in ./*.deb; do
        dpkg -x "$package" root || exit
    done
)

unpack_acl() {
    local scratch status=0
    [[ ! -e $acl_root ]] || return 0
    if [[ -n ${ASSAY_NO_INSTALL:-} ]] || ! have apt-get; then
        say "Arm Compute Library is missing. Unpack Debian 12's libarm-compute20 and libarm-compute-dev" \
            "for arm64 into $acl_root"
        return 1
    fi
    say "Unpacking Arm Compute Library into $acl_root"
    scratch=$(mktemp -d) || return 1
    # The last step is a rename, so that a folder of this name is always complete.
    download_acl "$scratch" >&2 </dev/null && mkdir -p "$cache" && mv -T "$scratch/root" "$acl_root.$$" &&
        mv -T "$acl_root.$$" "$acl_root" || status=1
    rm -rf "$scratch" "$acl_root.$$"
    [[ $status -eq 0 ]] || say "Arm Compute Library 20.08 for arm64 could not be had. Debian 12 has it."
    return $status
}

# Fails if one is missing afterwards.
install_adapted_libraries() {
    local status=0
    install_packages adapters || status=1
    unpack_acl || status=1
    return $status
}
