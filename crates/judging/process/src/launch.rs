//! Gets one run of a program ready: its working folder, its command, and what its sandbox allows.

use std::ffi::{OsStr, OsString};
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use crate::confinement::{looks_denied, Confinement};
use crate::nearby::Listing;
use crate::program::{Program, WorkingFolder};
use crate::scratch::Scratch;
use crate::view::View;

const TEMPORARY_FOLDER_VARIABLES: [&str; 3] = ["TMPDIR", "TMP", "TEMP"];
/// How many of our folder's entries a working folder shows, besides those that the command
/// mentions. Each takes time in every game, and a folder may hold years of solutions.
const SHOWN_ENTRIES: usize = 32;
const CONTESTANT_FILE_BYTES: u64 = 256 << 20;
const TOOL_FILE_BYTES: u64 = 2 << 30;

pub(crate) struct Launch<'a> {
    pub command: Command,
    /// It has to outlive the processes.
    pub folder: Option<Scratch>,
    /// `None` if the program is not confined.
    #[cfg_attr(windows, allow(dead_code))]
    pub policy: Option<Policy<'a>>,
}

/// What a confined program may do.
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub(crate) struct Policy<'a> {
    /// `None` lets it read everything.
    pub view: Option<&'a View>,
    /// The absolute paths in its command.
    pub named: Vec<PathBuf>,
    /// With every link resolved.
    pub writable: Vec<PathBuf>,
    pub largest_file_bytes: u64,
}

impl<'a> Launch<'a> {
    pub fn of(program: &'a Program) -> io::Result<Self> {
        program.confinement.check().map_err(io::Error::other)?;
        let executable = Path::new(&program.executable);
        let mut command = match executable.components().count() {
            0 | 1 => Command::new(executable),
            _ => Command::new(path::absolute(executable)?),
        };
        command.args(arguments(program));
        let (folder, working_folder) = match &program.folder {
            WorkingFolder::Given(folder) => (None, path::absolute(folder)?),
            WorkingFolder::LikeOurs | WorkingFolder::Empty => {
                let scratch = Scratch::new()?;
                let working_folder = furnish(scratch.folder(), program, &command)?;
                (Some(scratch), working_folder)
            }
        };
        command.current_dir(&working_folder);
        command.env("PWD", &working_folder);
        command.envs(TEMPORARY_FOLDER_VARIABLES.map(|name| (name, &working_folder)));
        for (name, value) in &program.variables {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        let mut policy = None;
        if program.confinement.is_in_force() {
            let own = folder.as_ref().map_or(&*working_folder, Scratch::folder);
            policy = Some(Policy::of(program, &command, own)?);
        }
        Ok(Self {
            command,
            folder,
            policy,
        })
    }
}

impl<'a> Policy<'a> {
    fn of(program: &'a Program, command: &Command, own_folder: &Path) -> io::Result<Self> {
        let words = [command.get_program()]
            .into_iter()
            .chain(command.get_args());
        let named = words.map(PathBuf::from).filter(|path| path.is_absolute());
        let writable = program.writable.iter().map(PathBuf::as_path);
        let writable = writable.chain([own_folder]).map(Path::canonicalize);
        let reads_all = program.is_tool && program.view.hides_nothing();
        Ok(Self {
            view: if reads_all { None } else { Some(&program.view) },
            named: named.collect(),
            writable: writable.collect::<io::Result<_>>()?,
            largest_file_bytes: if program.is_tool {
                TOOL_FILE_BYTES
            } else {
                CONTESTANT_FILE_BYTES
            },
        })
    }
}

impl Program {
    /// Whether what it `said` as it failed suggests that it would work with [`Confinement::Off`]: it
    /// [looks denied](looks_denied), or names a file of ours that its folder did not show.
    pub fn seems_hindered(&self, said: &str) -> bool {
        let misses_a_file = || {
            let command = self.words().join(" ");
            let ours = self.view.our_folder();
            ours.is_ok_and(|ours| ours.is_missed(SHOWN_ENTRIES, &command, said))
        };
        let shows_part =
            self.folder == WorkingFolder::LikeOurs && self.confinement != Confinement::Off;
        (self.confinement.is_in_force() && looks_denied(said)) || (shows_part && misses_a_file())
    }
}

/// The arguments, with our files named from the root: a script finds its imports by its own path.
fn arguments(program: &Program) -> Vec<OsString> {
    let mut arguments = program.arguments.clone();
    if program.folder == WorkingFolder::LikeOurs {
        let mut is_shell_code = false;
        for argument in &mut arguments {
            let text = argument.to_string_lossy().to_ascii_lowercase();
            // A bare word such as `5` or `Main` is seldom a path, even beside a file of that name.
            let is_path = text.contains(['.', '/', '\\']) && Path::new(argument).exists();
            if is_path && !is_shell_code {
                *argument = path::absolute(&argument).map_or(argument.clone(), Into::into);
            }
            // After `-c`, `-ec` or `/c`, a space in our folder's name would split the word.
            is_shell_code = text.starts_with(['-', '/']) && text.len() <= 4 && text.ends_with('c');
        }
    }
    arguments
}

/// Fills the new folder `root`, and returns the working folder: `root`, or one below it if the
/// command reaches upwards by `..`.
fn furnish(root: &Path, program: &Program, command: &Command) -> io::Result<PathBuf> {
    let mut working_folder = root.to_owned();
    if program.folder == WorkingFolder::Empty {
        copy_templates(program, &working_folder)?;
        return Ok(working_folder);
    }
    let relative = command.get_args().filter(|it| Path::new(it).is_relative());
    let text = relative.collect::<Vec<_>>().join(OsStr::new(" "));
    let text = text.to_string_lossy();
    let newest = match program.confinement {
        Confinement::Off => usize::MAX,
        Confinement::WherePossible | Confinement::Required => SHOWN_ENTRIES,
    };
    let ours = program.view.our_folder()?;
    let levels = text.matches("../").count() + text.matches("..\\").count();
    let below_top: Vec<&Path> = ours.folder.ancestors().take(levels).collect();
    for folder in below_top.into_iter().rev() {
        if let Some((parent, name)) = folder.parent().zip(folder.file_name()) {
            fs::create_dir(working_folder.join(name))?;
            Listing::of(parent, &program.view).show_in(&working_folder, 0, &text);
            working_folder.push(name);
        }
    }
    copy_templates(program, &working_folder)?;
    ours.show_in(&working_folder, newest, &text);
    Ok(working_folder)
}

fn copy_templates(program: &Program, target: &Path) -> io::Result<()> {
    let mut templates = program.templates.iter();
    templates.try_for_each(|template| copy_folder(template, target))
}

fn copy_folder(from: &Path, to: &Path) -> io::Result<()> {
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let target = to.join(entry.file_name());
        if entry.file_type()?.is_dir() {
            fs::create_dir_all(&target)?;
            copy_folder(&entry.path(), &target)?;
        } else {
            fs::copy(entry.path(), target)?;
        }
    }
    Ok(())
}
