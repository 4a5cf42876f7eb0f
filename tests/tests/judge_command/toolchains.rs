//! Source files and scripts as programs, in the ways that people save and name them.

use std::os::unix::fs::PermissionsExt;

use tests::has_tool;

use super::scripts::results;
use super::*;

const THREE_IN_C: &str =
    "#include <stdio.h>\n#include \"value.h\"\nint main(void) { printf(\"%d\", VALUE); }\n";

/// A folder with one case, whose answer is 3.
fn with_case(files: &[(&str, &str)]) -> TempDir {
    folder_with(&[files, &[("s/1.in", "1 2\n"), ("s/1.out", "3\n")]].concat())
}

fn play(folder: &TempDir, program: &str, variables: &[(&str, &str)]) -> Finished {
    let mut command = judge(
        folder,
        "--json --case s --time-limit 20 --memory-limit 256 --",
    );
    command.env("XDG_CACHE_HOME", folder.path().join(".cache"));
    run(command.arg(program).envs(variables.iter().copied()))
}

#[track_caller]
fn assert_gets(folder: &TempDir, program: &str, variables: &[(&str, &str)], expected: &str) {
    let finished = play(folder, program, variables);
    assert_eq!(results(&finished), expected, "{program}: {finished:?}");
}

fn set_mode(folder: &TempDir, name: &str, mode: u32) {
    fs::set_permissions(folder.path().join(name), PermissionsExt::from_mode(mode)).unwrap();
}

fn utf16(text: &str) -> Vec<u8> {
    let units = "\u{feff}".encode_utf16().chain(text.encode_utf16());
    units.flat_map(u16::to_le_bytes).collect()
}

#[test]
fn a_compiler_takes_flags_and_paths_from_the_current_folder() {
    if !has_tool("gcc") {
        return;
    }
    let compiler = ("tools/cc", "#!/bin/sh\nexec gcc \"$@\"");
    let folder = with_case(&[("a.c", THREE_IN_C), ("lib/value.h", ""), compiler]);
    set_mode(&folder, "tools/cc", 0o755);
    assert_gets(&folder, "a.c", &[("CC", "gcc -Ilib -DVALUE=3")], "0: AC");
    assert_gets(&folder, "a.c", &[("CC", "gcc -I lib -DVALUE=4")], "1: WA");
    let wrapped = "env tools/cc --include-directory=lib -DVALUE=3";
    assert_gets(&folder, "a.c", &[("CC", wrapped)], "0: AC");
    let c99 = "gcc -std=c99 -I lib '-DVALUE=(int)__STDC_VERSION__ - 199898'";
    assert_gets(&folder, "a.c", &[("CC", c99)], "0: AC");
}

#[test]
fn a_header_that_shadows_another_leads_to_a_new_build() {
    if !has_tool("gcc") {
        return;
    }
    let folder = with_case(&[("a.c", THREE_IN_C), ("lib/value.h", "#define VALUE 1")]);
    assert_gets(&folder, "a.c", &[("CPATH", "lib")], "1: WA");
    fs::write(folder.path().join("value.h"), "#define VALUE 3").unwrap();
    assert_gets(&folder, "a.c", &[("CPATH", "lib")], "0: AC");
    fs::remove_file(folder.path().join("value.h")).unwrap();
    assert_gets(&folder, "a.c", &[("CPATH", "lib")], "1: WA");
}

#[test]
fn cpp_is_built_in_the_newest_standard_that_accepts_it() {
    // `concept` is a keyword from C++20 on.
    let source = "int concept = __cplusplus == 201703 ? 3 : 0;\nextern \"C\" int printf(const char *, ...);\nint main() { printf(\"%d\", concept); }";
    if has_tool("g++") {
        assert_gets(&with_case(&[("A.CPP", source)]), "A.CPP", &[], "0: AC");
    }
}

#[test]
fn a_script_needs_no_dot_slash_and_may_have_crlf() {
    if !has_tool("python3") {
        return;
    }
    let python = "#!/usr/bin/env python3\nfrom three import n\nprint(n)\n";
    let shell = "#!/bin/sh\nif true; then\n  echo 3\nfi\n";
    for (name, text) in [("a.py", python), ("a.sh", shell), ("solve", shell)] {
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        for (text, mode) in [(text, 0o755), (&windows, 0o755), (&windows, 0o644)] {
            let folder = with_case(&[(name, text), ("three.py", "n = 3")]);
            set_mode(&folder, name, mode);
            assert_gets(&folder, name, &[], "0: AC");
        }
    }
}

#[test]
fn only_an_executable_file_goes_before_a_command_of_its_name() {
    let folder = with_case(&[("true", "#!/bin/sh\necho 3")]);
    assert_gets(&folder, "true", &[], "1: WA");
    set_mode(&folder, "true", 0o755);
    assert_gets(&folder, "true", &[], "0: AC");
}

#[test]
fn a_source_in_utf16_still_finds_its_neighbours() {
    let folder = with_case(&[("value.h", "#define VALUE 3"), ("three.py", "n = 3")]);
    let python = "from three import n\r\nprint(n)";
    for (tool, name, text) in [("gcc", "a.c", THREE_IN_C), ("python3", "a.py", python)] {
        if has_tool(tool) {
            fs::write(folder.path().join(name), utf16(text)).unwrap();
            assert_gets(&folder, name, &[], "0: AC");
        }
    }
}

#[test]
fn java_may_have_a_bom_and_an_array_of_over_half_its_memory() {
    let source = "\u{feff}public class Main { public static void main(String[] a) { System.out.println(new int[40_000_000].length % 7 - 2); } }";
    if has_tool("javac") {
        assert_gets(
            &with_case(&[("Main.java", source)]),
            "Main.java",
            &[],
            "0: AC",
        );
    }
}

#[test]
fn rust_has_online_judge_and_the_edition_of_a_bundles_first_line() {
    // Edition 2024 drops the borrow before `else`.
    let source = "// a, bundled by xtask for Rust edition 2024.
        #[cfg(ONLINE_JUDGE)]
        fn main() {
            let cell = std::cell::RefCell::new(None::<u8>);
            if let Some(_) = *cell.borrow() {} else { cell.replace(None); println!(\"3\") };
        }";
    assert_gets(&with_case(&[("a.rs", source)]), "a.rs", &[], "0: AC");
}

#[test]
fn a_file_in_no_known_language_is_named_as_such() {
    for (name, text, words) in [
        ("a.hs", "main = print 3", "no supported language"),
        ("./b.rb", "#!/no/ruby\n", "`/no/ruby`"),
        ("c.rb", "#!/usr/bin/env no-ruby\n", "no-ruby`, which is not"),
    ] {
        let finished = play(&with_case(&[(name, text)]), name, &[]);
        assert_eq!(finished.code, Some(2), "{finished:?}");
        assert_holds(&finished.stderr, &[name, words]);
    }
}

#[test]
fn javascript_may_recurse_deeply() {
    let source = "const f = n => n ? 1 + f(n - 1) : 0; console.log(f(300000) / 100000)";
    if has_tool("node") {
        let folder = with_case(&[("a.js", source), ("b.js", "this is ( no program")]);
        assert_gets(&folder, "a.js", &[], "0: AC");
        assert_gets(&folder, "b.js", &[], "2:");
    }
}

#[test]
#[ignore = "slow"]
fn go_is_compiled_whatever_its_file_is_called() {
    let source = "package main\nimport \"os\"\nfunc main() { os.Stdout.WriteString(\"3\") }";
    if has_tool("go") {
        let folder = with_case(&[("_a_test.go", source), ("b.go", "package main\n\nno")]);
        assert_gets(&folder, "_a_test.go", &[], "0: AC");
        assert_holds(&play(&folder, "b.go", &[]).stderr, &["b.go:3"]);
    }
}

#[test]
#[ignore = "slow"]
fn kotlin_is_compiled() {
    let source = "fun main() = println(readln().split(' ').sumOf { it.toInt() })";
    if has_tool("kotlinc") {
        assert_gets(
            &with_case(&[("my-try.kt", source)]),
            "my-try.kt",
            &[],
            "0: AC",
        );
    }
}
