# Sourced from the repository's root. Each function does nothing if its work has been done.

# Arguments: the folder to install in, and then micromamba's.
from_conda_forge() {
    local prefix=$1
    shift
    [[ -e $prefix/installed ]] && return
    if ! command -v micromamba >/dev/null; then
        echo "micromamba is needed to install $*; install it and run this again" >&2
        return 1
    fi
    rm -rf "$prefix"
    micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "$@"
    touch "$prefix/installed"
}

# Arguments: a command that works once they are installed, and then Debian's or Ubuntu's packages.
from_apt() {
    $1 >/dev/null 2>&1 && return
    local as_root=()
    [[ $EUID == 0 ]] || as_root=(sudo)
    "${as_root[@]}" apt-get update --quiet=2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install --quiet=2 --yes --no-install-recommends "${@:2}"
}
