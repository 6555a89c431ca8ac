# shellcheck shell=sh disable=SC2154
# How a checkout is built, for bin/cinnabar and packaging/assemble. They set:
#   root   the checkout
#   jdk    the Java that will run Cinnabar
#   lib    the folder for its jar and start-up cache

is_jdk_25() {
  [ -x "$1/bin/javac" ] && grep -Eqs '^JAVA_VERSION="(2[5-9]|[3-9][0-9])' "$1/release"
}

find_jdk() {
  for home in "${JAVA_HOME:-}" /usr/lib/jvm/* /opt/java/* /opt/jdk* /Library/Java/JavaVirtualMachines/*/Contents/Home \
    /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/*; do
    if is_jdk_25 "$home"; then echo "$home" && return; fi
  done
  home=$(java -XshowSettings:properties -version 2>&1 | sed -n 's/^ *java.home = //p')
  if is_jdk_25 "$home"; then echo "$home" && return; fi
  echo "cinnabar: needs JDK 25 or later: install it (https://adoptium.net) and set JAVA_HOME" >&2
  return 1
}

# A cache holds no machine code, which would tie it to the instructions of this processor.
rehearse() {
  "$jdk/bin/java" "@$root/bin/jvm.options" -XX:-AOTAdapterCaching -XX:-AOTStubCaching \
    "-XX:AOTCacheOutput=$lib/$1" -cp "$lib/cinnabar.jar" "dev.cinnabar.app.$2" "$lib/rehearsal" </dev/null
}

record_cache() {
  rm -rf "$lib/cinnabar.aot" "$lib/cli.aot" "$lib/rehearsal"
  mkdir "$lib/rehearsal"
  rehearse cinnabar.aot Rehearsal && rehearse cli.aot ClientRehearsal && rm -r "$lib/rehearsal"
}

is_stale() {
  [ "$(cat "$lib/built-with" 2>/dev/null)" != "$jdk" ] ||
    [ -n "$(find "$root/bin" "$root/pom.xml" "$root"/*/pom.xml "$root"/*/src/main -newer "$lib/built-with" | head -n 1)" ]
}

build() {
  command -v mvn >/dev/null || { echo "cinnabar: needs Maven to build: install it (https://maven.apache.org)" >&2 && exit 1; }
  echo "cinnabar: building" >&2
  echo "$jdk" >"$lib/building"
  if ! JAVA_HOME=$jdk mvn -B -q -f "$root/pom.xml" -pl app -am -Dunchecked -Dspotless.check.skip -Dmaven.test.skip package \
    >"$lib/build.log" 2>&1 </dev/null; then
    cat "$lib/build.log" >&2
    echo "cinnabar: the build failed" >&2
    exit 1
  fi
  # A running server keeps the files that it has open, so they are replaced, never rewritten.
  cp "$root/app/target/cinnabar.jar" "$lib/next.jar"
  mv "$lib/next.jar" "$lib/cinnabar.jar"
  # Without its start-up cache the server only starts more slowly.
  record_cache >>"$lib/build.log" 2>&1 || true
  mv "$lib/building" "$lib/built-with"
}

build_if_stale() {
  is_stale || return 0
  mkdir -p "$lib"
  (
    if command -v flock >/dev/null; then flock 9; fi
    if is_stale; then build; fi
  ) 9>"$lib/lock"
}
