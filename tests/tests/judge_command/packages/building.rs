//! A package's programs are built as its format builds them.

use super::kattis::{echo, NEW};
use super::polygon::{doubling, PROBLEM};
use super::*;

#[test]
fn a_driver_in_a_subfolder_starts_first() {
    if !has_tool("python3") {
        return;
    }
    let package = echo("limits: {time_limit: 10}", &["secret/1"]);
    let driver = "import os, runpy\nhere = os.path.dirname(__file__)\n\
        print(runpy.run_path(here + '/../sol.py')['same'](input()))";
    package.write("include/python3/jury/main.py", driver);
    package.write("submissions/accepted/sol.py", "def same(n): return n");
    assert_table(&package.judge(""), 0, &["ok accepted/sol.py"]);
}

#[test]
fn kattis_does_not_define_online_judge() {
    if !has_tool("gcc") {
        return;
    }
    let package = echo(&format!("{NEW}limits: {{time_limit: 10}}"), &["secret/1"]);
    let source =
        "int puts(const char*);\n#ifndef ONLINE_JUDGE\nint main(void) { puts(\"1\"); }\n#endif";
    package.write("submissions/accepted/a.c", source);
    package.write("mine.c", source);
    assert_table(&package.judge(""), 0, &["ok accepted/a.c"]);
    assert_table(&package.judge("-- p/mine.c"), 0, &["AC secret/1"]);
}

#[test]
fn polygon_defines_online_judge_and_builds_the_declared_version() {
    let cpp = "#include <cstdio>\n#if defined(ONLINE_JUDGE) && __cplusplus == 201703\n\
        int main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", 2 * n); }\n#endif";
    let rust = "#[cfg(ONLINE_JUDGE)] fn main() { let n = std::io::stdin().lines().next();
        println!(\"{}\", 2 * n.unwrap().unwrap().parse::<i32>().unwrap()) }";
    for (tool, file, kind, source) in [
        ("g++", "a.cpp", "cpp.g++17", cpp),
        ("rustc", "a.rs", "rust2021", rust),
    ] {
        if has_tool(tool) {
            let solution = format!(r#"path="{file}" type="{kind}""#);
            let package = doubling(&PROBLEM.replace(r#"path="main/run""#, &solution));
            package.write(file, source);
            assert_eq!(
                package.play("read n; echo $((n + n))").0,
                "0: AC=10 AC=90 AC=90"
            );
        }
    }
}

#[test]
fn java_has_room_for_one_array_of_over_half_the_memory() {
    if !has_tool("javac") {
        return;
    }
    let package = echo("limits: {time_limit: 20, memory: 256}", &["secret/1"]);
    let source = "public class Table { public static void main(String[] words) {
        System.out.println(new int[36_000_000].length / 36_000_000); } }";
    package.write("submissions/accepted/Table.java", source);
    assert_table(&package.judge(""), 0, &["ok accepted/Table.java"]);
}
