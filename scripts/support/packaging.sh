# Sourced from the top of the checkout by the scripts that use Accel the way another project would.

# start NAME: makes the empty folder $work, and in it $work/repository, a git repository of the working tree.
start() {
  work=$PWD/$1
  rm -rf "$work"
  mkdir -p "$work/repository"
  git ls-files -z --cached --others --exclude-standard |
    tar -c --null --files-from=- --ignore-failed-read | tar -x -C "$work/repository"
  git -C "$work/repository" init --quiet --initial-branch=main
  git -C "$work/repository" add --all
  git -C "$work/repository" -c user.name=Test -c user.email=test@example.invalid -c commit.gpgsign=false \
    commit --quiet --message="Snapshot the working tree"
}

# quietly COMMAND...: runs a command in the environment, and shows its output only if it fails.
quietly() {
  scripts/env "$@" >"$work/last.log" 2>&1 || {
    cat "$work/last.log"
    return 1
  }
}

build() {
  quietly cmake --build "$@" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
}

# run_consumer NAME CMAKE_OPTION...: builds and runs test/Packaging as a project of its own.
run_consumer() {
  local folder=$work/$1
  shift
  mkdir "$folder"
  cp -r test/Packaging "$folder/source"
  quietly cmake -S "$folder/source" -B "$folder/build" "$@"
  build "$folder/build"
  scripts/env "$folder/build/Consumer" "$folder"
}
