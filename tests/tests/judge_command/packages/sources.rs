//! Source files as programs, alone and in a package.

use super::*;

/// The results of the file `name` on a case whose answer is 1, and all that was said.
fn compiled(sandbox: &Sandbox, name: &str) -> (String, String) {
    sandbox.write("case.in", "");
    sandbox.write("case.ans", "1");
    let finished = run(sandbox
        .command("--json --case p/case.in --")
        .arg(format!("p/{name}")));
    (results(&finished), finished.stderr)
}

/// `helper` is read by `main`, and has `1` in it just once.
#[track_caller]
fn assert_follows_edits(main: (&str, &str), helper: (&str, &str)) {
    let sandbox = Sandbox::new(&[main, helper]);
    let (result, said) = compiled(&sandbox, main.0);
    assert_eq!(result, "0: AC", "{said}");
    let before = sandbox.listing();
    sandbox.write(helper.0, &helper.1.replace('1', "2"));
    assert_eq!(compiled(&sandbox, main.0).0, "1: WA");
    sandbox.write(main.0, "this is ( no program");
    let (result, said) = compiled(&sandbox, main.0);
    assert_eq!(result, "2:");
    assert_holds(&said, &["does not compile", main.0]);
    assert_eq!(sandbox.listing(), before);
}

#[test]
fn rust_is_compiled_again_when_a_module_changes() {
    let main = "#![allow(unused)]\nmod one; fn main() { println!(\"{}\", one::ONE) }";
    assert_follows_edits(
        ("my code/a-b.rs", main),
        ("my code/one.rs", "pub const ONE: u8 = 1;"),
    );
}

#[test]
fn cpp_is_compiled_again_when_a_header_changes() {
    let main = "#include <cstdio>\n#include <one.h>\n#ifdef ONLINE_JUDGE\nint main() { puts(ONE); }\n#endif";
    if has_tool("g++") {
        assert_follows_edits(
            ("my code/a.c++", main),
            ("my code/one.h", "#define ONE \"1\""),
        );
    }
}

#[test]
fn python_runs_where_it_lies_and_leaves_no_files() {
    if has_tool("python3") {
        assert_follows_edits(("a.py", "import one"), ("one.py", "print(1)"));
    }
}

#[test]
fn java_needs_no_particular_file_name() {
    if has_tool("javac") {
        let main = "package a.b; public class Sum { public static void main(String[] a) { System.out.println(1); } }";
        let (result, said) = compiled(&Sandbox::new(&[("my-try.java", main)]), "my-try.java");
        assert_eq!(result, "0: AC", "{said}");
    }
}

#[test]
fn a_compiler_is_run_once_and_a_missing_one_skips_its_submissions() {
    let package = Sandbox::new(&[
        ("problem.yaml", "limits: {time_limit: 5}"),
        ("data/secret/1.in", ""),
        ("data/secret/1.ans", "1"),
        ("include/c/one.sh", "#!/bin/sh\necho 1"),
        ("submissions/accepted/a.c", ""),
        ("submissions/accepted/b.cpp", ""),
    ]);
    // It notes each compilation, and gives the included file as the program.
    let compiler = package.0.path().join("p/cc/run");
    package.script(
        "cc",
        r#"[ $1 = --version ] && exit; echo >> $0.log
        for word; do case $word in *.c) unit=$word; esac; done
        cp ${unit%/*}/one.sh $2; chmod +x $2; echo "a.o: $unit""#,
    );
    run(Command::new("chmod").arg("+x").arg(&compiler));
    for _ in 0..2 {
        let mut command = package.command("--package p --jobs 2 --unconfined");
        let finished = run(command.env("CC", &compiler).env("CXX", "no-such-compiler"));
        let rows = [
            "ok accepted/a.c",
            "skip accepted/b.cpp",
            "C++ needs `no-such-compiler`",
            "1 of 1",
        ];
        assert_table(&finished, 0, &rows);
    }
    assert_eq!(
        fs::read_to_string(compiler.with_extension("log")).unwrap(),
        "\n"
    );
}
