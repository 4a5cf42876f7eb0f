//! The whole program as one tree, cut into the pieces that can be kept or dropped separately.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::{Index, IndexMut};
use std::path::{self, PathBuf};
use std::sync::Arc;

use cargo_metadata::Edition;
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use project::cargo::CrateId;
use project::origin::Origin;
use project::Diagnostic;
use syntax::macro_rules::Rules;
use syntax::tokens::{flat_trees, names_in};

use crate::paths::{Import, Path};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub usize);

pub struct Node {
    pub kind: Kind,
    /// The item; for a module, trait or impl, with nothing but attributes between its braces.
    pub tokens: TokenStream,
    pub krate: CrateId,
    /// The module whose names are in scope here. For a crate root, the root itself.
    pub module: NodeId,
    pub parent: Option<NodeId>,
    pub children: Vec<NodeId>,
    pub origin: Origin,
    pub last_line: usize,
    pub reach: Reach,
    /// The `#[cfg]` attributes that only the judge's compiler can decide.
    pub conditions: TokenStream,
    /// Whether a macro wrote it.
    pub is_generated: bool,
}

pub enum Kind {
    Module {
        name: String,
        /// Whether its macros stay in scope after it.
        has_macro_use: bool,
    },
    /// A `use` or `extern crate`, with one `Import` child for each thing that it names.
    Use,
    Import(Import),
    /// A function, constant, static, struct, union or foreign block.
    Item,
    Enum {
        variants: Vec<String>,
    },
    Alias(Box<syn::ItemType>),
    Trait,
    Impl(Box<syn::ItemImpl>),
    /// A function or constant of a trait or impl.
    Member {
        name: String,
    },
    MacroRules(MacroRules),
    /// A macro call whose expansion is its children.
    Transcription(Expansion),
    /// An associated type, or syntax whose contents are unknown. It stays if its surroundings do.
    Opaque,
}

pub struct MacroRules {
    pub name: String,
    pub rules: Rules,
    pub is_exported: bool,
}

pub struct Expansion {
    pub path: Path,
    pub definition: NodeId,
    /// Names in both the arguments and the macro's body, which hygiene may be telling apart.
    pub shared_names: Vec<String>,
    pub writing_out: WritingOut,
}

/// How much the bundle needs a call's expansion in place of the call.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum WritingOut {
    Optional,
    Preferred,
    Required,
}

/// From where a name can be seen. It may overstate, which only keeps more.
#[derive(Clone, Copy)]
pub enum Reach {
    Everywhere,
    Within(NodeId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Namespace {
    Type,
    Value,
    Macro,
}

impl Namespace {
    pub const ALL: [Self; 3] = [Self::Type, Self::Value, Self::Macro];
}

/// What one module declares.
#[derive(Default)]
pub struct Scope {
    /// An import is listed in no namespace, since it takes those of its target.
    pub names: HashMap<String, Vec<(NodeId, &'static [Namespace])>>,
    pub imports: Vec<NodeId>,
    pub globs: Vec<NodeId>,
    /// Whether it holds a macro call that could declare anything.
    pub has_unknown_names: bool,
}

/// A crate whose source has been read.
pub struct LoadedCrate {
    pub root: NodeId,
    /// The root's `extern crate real as alias`, from alias to real name.
    pub extern_aliases: HashMap<String, String>,
    /// Each `#[macro_use] extern crate`, with the macros that it is limited to.
    pub macro_uses: Vec<(String, Option<Vec<String>>)>,
}

/// A file that items were read from.
pub struct SourceFile {
    /// The path by which rustc reaches it.
    pub path: PathBuf,
    /// The text that their tokens lie in.
    pub text: String,
    /// The text on disk, if migration has changed it.
    pub before_migration: Option<String>,
}

#[derive(Default)]
pub struct Tree {
    nodes: Vec<Node>,
    pub crates: BTreeMap<CrateId, LoadedCrate>,
    pub scopes: HashMap<NodeId, Scope>,
    /// Everything that some module declares or imports, by name.
    pub declarations: HashMap<String, Vec<NodeId>>,
    /// Every `macro_rules!` outside function bodies, by name.
    pub macros: HashMap<String, Vec<NodeId>>,
    /// Every identifier in the source.
    pub words: HashSet<String>,
    /// For a node with expansions inside it: the span that their tokens of each edition have.
    pub expansion_editions: HashMap<NodeId, Vec<(Span, Edition)>>,
    /// By each file's identity, as an [`Origin`] has it.
    pub files: HashMap<Arc<path::Path>, SourceFile>,
    /// The refusal that is due if the node is kept.
    pub refusals: BTreeMap<NodeId, Diagnostic>,
    /// How the node may behave differently from cargo's build, if it is kept.
    pub differences: BTreeMap<NodeId, Diagnostic>,
}

impl Tree {
    pub fn next_id(&self) -> NodeId {
        NodeId(self.nodes.len())
    }

    pub fn ids(&self) -> impl Iterator<Item = NodeId> {
        (0..self.nodes.len()).map(NodeId)
    }

    pub fn push(&mut self, node: Node) -> NodeId {
        let id = self.next_id();
        if let Some(parent) = node.parent {
            self[parent].children.push(id);
        }
        if matches!(node.kind, Kind::Module { .. }) {
            self.scopes.insert(id, Scope::default());
        }
        self.nodes.push(node);
        id
    }

    pub fn scope_mut(&mut self, module: NodeId) -> &mut Scope {
        self.scopes.entry(module).or_default()
    }

    pub fn declare(&mut self, module: NodeId, name: &str, id: NodeId, of: &'static [Namespace]) {
        let names = &mut self.scope_mut(module).names;
        names.entry(name.to_owned()).or_default().push((id, of));
        self.declarations
            .entry(name.to_owned())
            .or_default()
            .push(id);
    }

    pub fn root_of(&self, krate: CrateId) -> NodeId {
        self.crates[&krate].root
    }

    pub fn is_module(&self, id: NodeId) -> bool {
        matches!(self[id].kind, Kind::Module { .. })
    }

    pub fn import(&self, id: NodeId) -> Option<&Import> {
        match &self[id].kind {
            Kind::Import(import) => Some(import),
            _ => None,
        }
    }

    pub fn macro_rules(&self, id: NodeId) -> Option<&MacroRules> {
        match &self[id].kind {
            Kind::MacroRules(definition) => Some(definition),
            _ => None,
        }
    }

    /// The rules of every macro of this name, wherever it is defined.
    pub fn rules_named(&self, name: &str) -> impl Iterator<Item = &Rules> {
        let definitions = self.macros.get(name).into_iter().flatten();
        definitions.filter_map(|&id| Some(&self.macro_rules(id)?.rules))
    }

    /// `name`, and those macros among the `counted` that call it, themselves or through others.
    pub fn macros_leading_to(
        &self,
        name: &str,
        counted: impl Fn(NodeId) -> bool,
    ) -> HashSet<String> {
        let definitions = self.macros.iter();
        let definitions = definitions.flat_map(|(name, all)| all.iter().map(move |&id| (name, id)));
        let words: Vec<_> = definitions
            .filter(|&(_, id)| counted(id))
            .map(|(name, id)| (name, names_in(&self[id].tokens)))
            .collect();
        let mut found = HashSet::from([name.to_owned()]);
        while let Some((name, _)) = words.iter().find(|(name, words)| {
            !found.contains(*name) && words.iter().any(|word| found.contains(word))
        }) {
            found.insert(name.to_string());
        }
        found
    }

    /// Notes on `id` and the calls around it that the bundle should hold their expansion.
    pub fn prefer_writing_out(&mut self, id: NodeId, need: WritingOut) {
        for id in self.ancestry(id).collect::<Vec<_>>() {
            if let Kind::Transcription(expansion) = &mut self[id].kind {
                expansion.writing_out = expansion.writing_out.max(need);
            }
        }
    }

    /// Whether `id` exists only under some `cfg` that is left for the judge's compiler.
    pub fn is_conditional(&self, id: NodeId) -> bool {
        self.ancestry(id).any(|id| !self[id].conditions.is_empty())
    }

    /// `id`, its parent, and so on up to the crate root.
    pub fn ancestry(&self, id: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        std::iter::successors(Some(id), |&id| self[id].parent)
    }

    /// `id` if it is written in a file, and otherwise the outermost call that it comes from.
    pub fn written_node_of(&self, id: NodeId) -> NodeId {
        self.ancestry(id)
            .find(|&it| !self[it].is_generated)
            .unwrap_or(id)
    }

    /// Whether a token of `id` was written there, rather than by a macro or in an included file.
    pub fn is_written_in(&self, id: NodeId, token: Span) -> bool {
        let level = flat_trees(&self[self.written_node_of(id)].tokens);
        let mut spans = level
            .iter()
            .map(TokenTree::span)
            .filter(|it| it.start() < it.end());
        spans.any(|it| {
            it.join(token).is_some() && it.start() <= token.start() && token.end() <= it.end()
        })
    }

    /// What `line!()` gives in the expansion of a call inside `id`, where `name` names the macro.
    pub fn line_of_call(&self, id: NodeId, name: &Ident) -> usize {
        let span = name.span();
        // The tokens of an expansion with marks lie on that very line of a file of their own.
        let is_marked = span
            .source_text()
            .is_some_and(|it| !it.is_empty() && *name != it);
        if is_marked
            || self.is_written_in(id, span)
            || !self[id].is_generated && span.start() < span.end()
        {
            return span.start().line;
        }
        self[id].origin.line
    }

    /// Where a token of `id` is, or else where `id` starts.
    pub fn origin_of(&self, id: NodeId, token: Span) -> Origin {
        let origin = &self[id].origin;
        // The tokens of a call that was expanded inside it lie on the line of that call.
        let is_on_its_lines = (origin.line..=self[id].last_line).contains(&token.start().line);
        if is_on_its_lines || self.is_written_in(id, token) {
            return origin.at_line(token.start().line);
        }
        origin.clone()
    }

    /// What `module_path!()` gives in `module`.
    pub fn module_path(&self, module: NodeId) -> String {
        let names = self.ancestry(module).filter_map(|id| match &self[id].kind {
            Kind::Module { name, .. } => Some(name.as_str()),
            _ => None,
        });
        let mut names: Vec<_> = names.collect();
        names.reverse();
        names.join("::")
    }

    /// The module, trait or impl that `id` stands in, whatever macro calls lie between.
    pub fn container_of(&self, id: NodeId) -> NodeId {
        let mut outer = self.ancestry(id).skip(1);
        let container = outer.find(|&id| !matches!(self[id].kind, Kind::Transcription(_)));
        container.unwrap_or(id)
    }

    /// The children of `id`, with each expanded call replaced by what it generates.
    pub fn contents(&self, id: NodeId) -> Vec<NodeId> {
        let of_child = |&child: &NodeId| match self[child].kind {
            Kind::Transcription(_) => self.contents(child),
            _ => vec![child],
        };
        self[id].children.iter().flat_map(of_child).collect()
    }

    /// A call and all that it generates, at any depth.
    pub fn with_generated(&self, call: NodeId) -> Vec<NodeId> {
        let mut found = vec![call];
        let mut next = 0;
        while let Some(&id) = found.get(next) {
            let children = self[id].children.iter();
            found.extend(children.filter(|&&child| self[child].is_generated));
            next += 1;
        }
        found
    }

    pub fn is_visible(&self, id: NodeId, from: NodeId) -> bool {
        match self[id].reach {
            Reach::Everywhere => true,
            Reach::Within(module) => self.ancestry(from).any(|ancestor| ancestor == module),
        }
    }
}

impl Index<NodeId> for Tree {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0]
    }
}

impl IndexMut<NodeId> for Tree {
    fn index_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id.0]
    }
}
