//! Checks a source rule against a syntax tree.

use std::collections::{BTreeMap, BTreeSet};

use tree_sitter::Node;

use super::syntax::{Syntax, children, within};
use super::{Finding, comments};
use crate::assignment::rules::{Construct, MAIN_PROGRAM, Rule};
use crate::results::Verdict;
use crate::text::{self, count};

pub(super) const FUNCTION: &str = "function_definition";

pub fn check(rule: &Rule, syntax: &Syntax) -> Finding {
    let source = Outline::new(syntax);
    let all = || {
        rule.defines.iter().try_for_each(|(name, parameters)| source.takes(name, *parameters))?;
        source.in_order(&rule.order)?;
        source.in_scope(rule)?;
        source.imports_none_of(&rule.forbid_imports)?;
        rule.comments.iter().try_for_each(|it| comments::check(syntax, *it))
    };
    all().err().unwrap_or_else(Finding::pass)
}

pub(super) type Check<T = ()> = Result<T, Finding>;

pub(super) fn wrong<T>(message: String, at: Option<Node>) -> Check<T> {
    let mut finding = Finding::new(Verdict::Wrong, message);
    if let Some(node) = at {
        finding.detail().line = Some(node.start_position().row + 1);
    }
    Err(finding)
}

struct Outline<'s> {
    syntax: &'s Syntax,
    /// What each name stands for: functions, classes, and tables of them at the top of the file.
    definitions: BTreeMap<&'s str, Vec<Node<'s>>>,
    /// The statements outside every function.
    statements: Vec<Node<'s>>,
}

impl<'s> Outline<'s> {
    fn new(syntax: &'s Syntax) -> Self {
        let mut statements = children(syntax.root());
        statements.retain(|it| !it.kind().ends_with("_definition") && it.kind() != "comment");
        let mut definitions: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for node in syntax.all(FUNCTION).chain(syntax.all("class_definition")) {
            definitions.entry(syntax.field(node, "name")).or_default().push(node);
        }
        let functions: BTreeSet<&str> = definitions.keys().copied().collect();
        for node in
            statements.iter().filter_map(|it| it.child(0)).filter(|it| it.kind() == "assignment")
        {
            let is_function =
                |it: Node| functions.contains(syntax.text(it)) || it.kind() == "lambda";
            let table = node.child_by_field_name("right").filter(|it| it.kind() != "call");
            if table.is_some_and(|it| within(it).any(is_function)) {
                definitions.entry(syntax.field(node, "left")).or_default().push(node);
            }
        }
        Self { syntax, definitions, statements }
    }

    /// The last definition counts, as in Python.
    fn function(&self, name: &str) -> Check<Node<'s>> {
        let found =
            self.definitions.get(name).and_then(|all| all.iter().rfind(|it| it.kind() == FUNCTION));
        found.copied().ok_or_else(|| {
            let near = text::nearest(
                name,
                self.syntax.all(FUNCTION).map(|it| self.syntax.field(it, "name")),
            );
            let cure = near.map_or("Define it with exactly this name.".into(), |it| {
                format!("Yours is spelt {}.", text::quote(it))
            });
            Finding::new(Verdict::Missing, format!("There is no function `{name}`. {cure}"))
                .because(format!("`{name}` is not defined"))
        })
    }

    /// Every node in `roots`, and in the definitions that they name, directly or not.
    fn reach(&self, roots: &[Node<'s>]) -> Vec<Node<'s>> {
        let (mut nodes, mut waiting) = (Vec::new(), roots.to_vec());
        let mut seen: BTreeSet<usize> = roots.iter().map(Node::id).collect();
        while let Some(root) = waiting.pop() {
            let own_name = root.child_by_field_name("name").map(|it| it.id());
            for node in within(root).filter(|it| Some(it.id()) != own_name) {
                // A nested definition has been counted where it stands.
                seen.insert(node.id());
                let named = self
                    .definitions
                    .get(self.syntax.text(node))
                    .filter(|_| node.kind() == "identifier");
                waiting.extend(named.into_iter().flatten().filter(|it| seen.insert(it.id())));
                nodes.push(node);
            }
        }
        nodes
    }

    fn mentions(&self, nodes: &[Node], name: &str) -> bool {
        nodes.iter().any(|it| {
            matches!(it.kind(), "identifier" | "attribute" | "print")
                && self.syntax.text(*it) == name
        })
    }

    fn takes(&self, name: &str, wanted: usize) -> Check {
        let function = self.function(name)?;
        let parameters =
            function.child_by_field_name("parameters").map(children).unwrap_or_default();
        let of = |kinds: &[&str]| parameters.iter().filter(|it| kinds.contains(&it.kind())).count();
        let required = of(&["identifier", "typed_parameter"]);
        let most = required + of(&["default_parameter", "typed_default_parameter"]);
        if wanted < required || (wanted > most && of(&["list_splat_pattern"]) == 0) {
            return wrong(
                format!("`{name}` should take {}, but takes {most}.", count(wanted, "parameter")),
                Some(function),
            );
        }
        Ok(())
    }

    fn in_order(&self, names: &[String]) -> Check {
        let imports = self.syntax.imports();
        let own_module = |full: &str| {
            !["turtle.", "random.", "math.", "time."].iter().any(|it| full.starts_with(it))
        };
        let mut last: Option<(&str, Node)> = None;
        for name in names {
            // A function may come from a file of the student's own.
            let import = imports
                .iter()
                .find(|it| it.bound == name || (it.bound == "*" && own_module(&it.full)));
            let node =
                self.function(name).or_else(|missing| import.map(|it| it.node).ok_or(missing))?;
            if let Some((earlier, _)) = last.filter(|it| it.1.start_byte() > node.start_byte()) {
                return wrong(format!("`{name}` should be defined after `{earlier}`."), Some(node));
            }
            last = Some((name, node));
        }
        let Some((name, node)) = last else { return Ok(()) };
        let before: Vec<Node> = self
            .statements
            .iter()
            .copied()
            .filter(|it| it.end_byte() <= node.start_byte())
            .collect();
        let reached = self.reach(&before);
        if names.iter().any(|it| self.mentions(&reached, it)) {
            return wrong(
                format!("`{name}` should be defined before the main program."),
                Some(node),
            );
        }
        Ok(())
    }

    fn in_scope(&self, rule: &Rule) -> Check {
        let nodes_of = |roots: &[Node<'s>]| match rule.direct {
            true => roots.iter().copied().flat_map(within).collect(),
            false => self.reach(roots),
        };
        let main = self.function("main").ok().filter(|_| rule.direct);
        let (scope, place, nodes) = match rule.r#in.as_deref() {
            None => ("Your program".into(), None, within(self.syntax.root()).collect()),
            Some(MAIN_PROGRAM) => (
                "The main program".into(),
                None,
                nodes_of(&[&self.statements, main.as_slice()].concat()),
            ),
            Some(name) => {
                let function = self.function(name)?;
                (format!("`{name}`"), Some(function), nodes_of(&[function]))
            }
        };
        for (construct, least) in &rule.contains {
            let (noun, kinds) = describe(*construct);
            let found = nodes.iter().filter(|it| kinds.contains(&it.kind())).count();
            if found < *least {
                return wrong(
                    format!(
                        "{scope} should have at least {}, but has {found}.",
                        count(*least, noun)
                    ),
                    place,
                );
            }
        }
        let is_use = |it: &Node| {
            it.kind() != "identifier" || it.parent().is_none_or(|it| it.kind() != FUNCTION)
        };
        let used = |name: &String| nodes.iter().any(|it| self.mentions(&[*it], name) && is_use(it));
        if let Some(name) = rule.calls.iter().find(|name| !used(name)) {
            return wrong(format!("{scope} should call `{name}`, but never does."), place);
        }
        if let Some(name) = rule.names.iter().find(|name| !used(name)) {
            return wrong(format!("{scope} should have a variable named `{name}`."), place);
        }
        let imports = self.syntax.imports();
        for call in nodes.iter().filter(|it| it.kind() == "call" && !rule.forbid_calls.is_empty()) {
            let written = self.syntax.field(*call, "function");
            let (head, rest) = written.split_at(written.find('.').unwrap_or(written.len()));
            let mut meanings = vec![written.to_owned()];
            meanings.extend(
                imports.iter().filter(|it| it.bound == head).map(|it| format!("{}{rest}", it.full)),
            );
            meanings.extend(
                imports.iter().filter(|it| it.bound == "*").map(|it| it.full.replace('*', written)),
            );
            let means = |name: &&String| {
                meanings.iter().any(|it| it == *name || it.ends_with(&format!(".{name}")))
            };
            let own = self.function(written).is_ok();
            if let Some(name) = rule.forbid_calls.iter().find(means).filter(|_| !own) {
                return wrong(
                    format!("{scope} calls `{name}`, which this assignment does not allow."),
                    Some(*call),
                );
            }
        }
        Ok(())
    }

    fn imports_none_of(&self, modules: &[String]) -> Check {
        let mut imported: Vec<(String, Node)> =
            self.syntax.imports().into_iter().map(|it| (it.full, it.node)).collect();
        for call in self.syntax.all("call") {
            let function = self.syntax.field(call, "function");
            if function == "__import__" || function.ends_with("import_module") {
                let name = within(call).find(|it| it.kind() == "string_content");
                imported.extend(name.map(|it| (self.syntax.text(it).into(), call)));
            }
        }
        for (name, node) in imported {
            if let Some(module) =
                modules.iter().find(|it| format!("{name}.").starts_with(&format!("{it}.")))
            {
                return wrong(
                    format!(
                        "Your program imports `{module}`, which this assignment does not allow."
                    ),
                    Some(node),
                );
            }
        }
        Ok(())
    }
}

fn describe(construct: Construct) -> (&'static str, &'static [&'static str]) {
    match construct {
        Construct::For => ("`for` loop", &["for_statement", "for_in_clause"]),
        Construct::While => ("`while` loop", &["while_statement"]),
        Construct::Loop => ("loop", &["for_statement", "for_in_clause", "while_statement"]),
        Construct::If => ("`if`", &["if_statement", "conditional_expression"]),
        Construct::Elif => ("`elif`", &["elif_clause"]),
    }
}
