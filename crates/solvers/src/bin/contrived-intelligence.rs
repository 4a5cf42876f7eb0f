//! Contrived Intelligence (Codeforces Gym 105461 G).

fn main() -> std::process::ExitCode {
    solvers::run(solvers::contrived_intelligence::solve)
}
