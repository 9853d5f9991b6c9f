# shellcheck shell=bash
# What the scripts share. Sourced, not run.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
build=$(realpath -m "${WARPSCOPE_BUILD_DIR:-$root/build}")

# Installs those of the given Debian packages that are missing. On other systems configure says
# what it lacks.
need_packages() {
    local package missing=() as_root=()

    command -v apt-get >/dev/null || return 0
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) =~ (^|$'\n')installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing ${missing[*]}" >&2
    if ((EUID != 0)); then
        command -v sudo >/dev/null || {
            echo "There is no sudo. As root, run: apt-get install ${missing[*]}" >&2
            return 1
        }
        as_root=(sudo)
    fi
    # One unreachable source makes the update fail, though the packages may still be had.
    "${as_root[@]}" apt-get update -qq >&2 </dev/null || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq -y --no-install-recommends "${missing[@]}" >&2 </dev/null
}

make_in_build() {
    local tool

    tool=$(realpath --relative-to="$build" "$root/scripts/quick-libtool")
    make -s --no-print-directory -C "$build" -j"$(nproc)" LIBTOOL="$tool" "$@"
}

# Unpacks the tarball of `make dist` as the folder $1, which must not exist.
unpack_tarball() {
    make_in_build dist >&2
    mkdir "$1"
    tar -C "$1" --strip-components=1 -xf "$build/$(release_name).tar.gz"
}

release_name() {
    "$build/warpscope" --version | tr ' ' -
}
