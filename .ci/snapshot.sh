# Sourced from the repository's root. Sets $work to a scratch folder, and $repository to a git
# repository of the working tree inside it, so that uncommitted changes are what gets checked.
work=$(mktemp -d)
# Cargo keeps a copy of every git source, under the last part of its URL.
snapshot="workspace-snapshot-$$"
repository="$work/$snapshot"
trap 'rm -rf "$work" "${CARGO_HOME:-$HOME/.cargo}"/git/{db,checkouts}/"$snapshot"-*' EXIT

mkdir "$repository"
tar -c --exclude=.git --exclude=target . | tar -x -C "$repository"
git -C "$repository" init --quiet
git -C "$repository" add --all
git -C "$repository" -c user.name=ci -c user.email=ci@localhost -c commit.gpgsign=false \
    commit --quiet --message snapshot
