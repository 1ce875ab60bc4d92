# shellcheck shell=bash
# shellcheck source=scripts/lib/packages.sh
# Gets the libraries that there are adapters for.

source "$(dirname -- "${BASH_SOURCE[0]}")/packages.sh"
# shellcheck source=scripts/lib/arm64.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/arm64.sh"

acl_root=$cache/acl-20.08

unpack_acl() {
    [[ ! -e $acl_root ]] || return 0
    if [[ -n ${ASSAY_NO_INSTALL:-} ]] || ! have apt-get; then
        say "Arm Compute Library is missing. Unpack Debian 12's libarm-compute20 and libarm-compute-dev" \
            "for arm64 into $acl_root"
        return 1
    fi
    say "Unpacking Arm Compute Library into $acl_root"
    unpack_arm64 "$acl_root" download libarm-compute20 libarm-compute-dev && return 0
    say "Arm Compute Library 20.08 for arm64 could not be had. Debian 12 has it."
    return 1
}

# Fails if one is missing afterwards.
install_adapted_libraries() {
    local status=0
    install_packages adapters || status=1
    unpack_acl || status=1
    return $status
}
