//! Compiles a procedural macro crate with the driver added, against the dependencies that cargo has
//! built for it, and stores the result apart from cargo's own files.

use std::collections::BTreeSet;
use std::env::consts::{DLL_EXTENSION, DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{ensure, Context, Result};
use cache::Cache;
use cargo_metadata::camino::Utf8Path;
use cargo_metadata::{Artifact, DependencyKind, Node, PackageId};
use itertools::Itertools;
use project::cargo::{cargo_variables, BuildOutput, Checks, Crate, CrateId, Goal, Graph, Project};
use project::work_folder::WorkFolder;
use project::Task;

use super::Entry;

const DRIVER: &str = include_str!("driver.rs.in");

/// A macro crate with its driver, and the compiler that can load it.
pub struct Library {
    pub file: PathBuf,
    pub rustc: PathBuf,
}

pub struct Libraries<'a> {
    project: &'a Project,
    graph: &'a Graph<'a>,
    folder: PathBuf,
    checks: Checks,
}

impl<'a> Libraries<'a> {
    pub fn new(project: &'a Project, graph: &'a Graph<'a>) -> Self {
        Self {
            project,
            graph,
            folder: project.work_folder("macros"),
            checks: Checks::default(),
        }
    }

    /// An earlier result, if it is known to be current without asking cargo.
    pub fn stored(&self, id: CrateId) -> Option<Library> {
        let (file, rustc) = serde_json::from_slice(&fs::read(self.shortcut(id)?).ok()?).ok()?;
        Some(Library { file, rustc })
    }

    pub fn build(&mut self, id: CrateId) -> Result<Library> {
        let checked = self
            .checks
            .of(self.project, self.graph, Goal::BuildScripts, id)?;
        let (krate, checked) = (&self.graph[id], &*checked);
        let (artifact, original) = built_for_macros(checked, &krate.package.id)
            .with_context(|| format!("cargo did not build `{}`", krate.package.name))?;
        let rustc = self.rustc()?;
        let flags = self.graph.config.cfg_flags_of_build();
        let claim = Cache::new(&self.folder).claim((original, &flags, DRIVER))?;
        let file = claim.path().join(format!("{DLL_PREFIX}macros{DLL_SUFFIX}"));
        let library = Library { file, rustc };
        let age = |file: &Path| file.metadata().and_then(|it| it.modified()).ok();
        if age(&library.file) <= age(original.as_ref()) {
            let mut rustc = Command::new(&library.rustc);
            self.add_cargos_options(rustc.args(flags), krate, artifact, checked);
            self.compile(rustc, krate, &library.file)?;
        }
        if let Some(shortcut) = self.shortcut(id) {
            fs::write(
                shortcut,
                serde_json::to_vec(&(&library.file, &library.rustc))?,
            )?;
        }
        Ok(library)
    }

    /// The file that names the library, under a hash of all that decides how cargo builds it.
    /// `None` if some of its source is in a folder, where it can change at any time.
    fn shortcut(&self, id: CrateId) -> Option<PathBuf> {
        let mut sources = BTreeSet::new();
        let mut pending = vec![&self.graph[id].package.id];
        while let Some(package) = pending.pop() {
            self.project.metadata[package].source.as_ref()?;
            let node = self.node_of(package)?;
            if sources.insert((package, &node.features)) {
                pending.extend(&node.dependencies);
            }
        }
        let users = self.graph.ids().map(|id| &self.graph[id]).map(|user| {
            let requests = user.package.dependencies.iter();
            let requests = requests.map(|it| (&it.features, it.uses_default_features));
            (&user.package.id, &user.features, requests.collect_vec())
        });
        let key = (
            id,
            sources,
            users.collect_vec(),
            std::env::var_os("RUSTC"),
            self.graph.config.cfg_flags_of_build(),
            DRIVER,
        );
        Some(self.folder.join(cache::fingerprint(key) + ".json"))
    }

    fn node_of(&self, package: &PackageId) -> Option<&'a Node> {
        let nodes = &self.project.metadata.resolve.as_ref()?.nodes;
        nodes.iter().find(|node| node.id == *package)
    }

    /// The project's compiler itself, since rustup's choice would depend on the current folder.
    fn rustc(&self) -> Result<PathBuf> {
        if let Some(chosen) = std::env::var_os("RUSTC") {
            return Ok(chosen.into());
        }
        let mut rustc = Command::new("rustc");
        rustc.current_dir(folder_of(&self.graph.binary.package.manifest_path));
        let printed = rustc.arg("--print=sysroot").output();
        let sysroot = String::from_utf8(printed.context("cannot start rustc")?.stdout)?;
        Ok(Path::new(sysroot.trim_end()).join("bin").join("rustc"))
    }

    fn add_cargos_options(
        &self,
        rustc: &mut Command,
        krate: &Crate,
        artifact: &Artifact,
        checked: &BuildOutput,
    ) {
        let package = &krate.package.id;
        rustc.args([
            "--crate-name",
            &krate.name(),
            "--edition",
            krate.target.edition.as_str(),
        ]);
        rustc.envs(cargo_variables(krate));
        let features = artifact.features.iter();
        rustc.args(features.map(|feature| format!("--cfg=feature={feature:?}")));
        for script in checked
            .scripts
            .iter()
            .filter(|it| it.package_id == *package)
        {
            rustc.args(script.cfgs.iter().map(|cfg| format!("--cfg={cfg}")));
            rustc.envs(script.env.iter().cloned());
            rustc.env("OUT_DIR", &script.out_dir);
        }
        for dependency in self.node_of(package).into_iter().flat_map(|it| &it.deps) {
            let mut kinds = dependency.dep_kinds.iter();
            let is_linked = kinds.any(|it| it.kind == DependencyKind::Normal);
            let built = built_for_macros(checked, &dependency.pkg).filter(|_| is_linked);
            rustc.args(built.map(|(_, file)| format!("--extern={}={file}", dependency.name)));
        }
        let files = checked.artifacts.iter().flat_map(|it| &it.filenames);
        let folders = files.map(|file| folder_of(file)).unique();
        rustc.args(folders.map(|folder| format!("-Ldependency={folder}")));
    }

    /// The root comes from standard input, for which rustc looks for modules in the current folder.
    fn compile(&self, mut rustc: Command, krate: &Crate, output: &Path) -> Result<()> {
        log::debug!("compiling {} with the driver", krate.package.name);
        let source = fs::read_to_string(&krate.target.src_path)?;
        let arms = Entry::all_in(&source).iter().map(Entry::arm).join("\n");
        let scratch = WorkFolder::claim(&self.folder)?;
        let root = scratch.path().join("root.rs");
        fs::write(&root, source + &DRIVER.replace("/* entries */", &arms))?;

        let unfinished = scratch.path().join("unfinished");
        rustc.args(["-", "--crate-type=proc-macro", "--extern=proc_macro"]);
        rustc.args([
            "--cap-lints=allow",
            "-Cdebug-assertions=off",
            "-Cstrip=debuginfo",
            "-o",
        ]);
        rustc
            .arg(&unfinished)
            .current_dir(folder_of(&krate.target.src_path));
        let finished = Task::output_on(&mut rustc, fs::File::open(root)?)?;
        ensure!(
            finished.status.success(),
            "`{}` does not compile with the bundler's driver added:\n{}",
            krate.package.name,
            String::from_utf8_lossy(&finished.stderr).trim_end()
        );
        Ok(fs::rename(unfinished, output)?)
    }
}

/// A check compiles to machine code only what macros and build scripts link.
fn built_for_macros<'b>(
    checked: &'b BuildOutput,
    package: &PackageId,
) -> Option<(&'b Artifact, &'b Utf8Path)> {
    let mut artifacts = checked
        .artifacts
        .iter()
        .filter(|it| it.package_id == *package);
    artifacts.find_map(|artifact| {
        let mut files = artifact.filenames.iter();
        let file = files.find(|it| matches!(it.extension(), Some("rlib" | DLL_EXTENSION)))?;
        Some((artifact, file.as_path()))
    })
}

pub(super) fn folder_of(file: &Utf8Path) -> &Utf8Path {
    file.parent().unwrap_or(file)
}
