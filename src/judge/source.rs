//! Checks a source rule against a syntax tree.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::Regex;
use tree_sitter::Node;

use super::Finding;
use super::syntax::{Syntax, children, within};
use crate::assignment::rules::{Comments, Construct, MAIN_PROGRAM, Rule};
use crate::results::Verdict;
use crate::text::{self, count};

const FUNCTION: &str = "function_definition";

pub fn check(rule: &Rule, syntax: &Syntax) -> Finding {
    let source = Outline::new(syntax);
    let all = || {
        rule.defines.iter().try_for_each(|(name, parameters)| source.takes(name, *parameters))?;
        source.in_order(&rule.order)?;
        source.in_scope(rule)?;
        source.imports_none_of(&rule.forbid_imports)?;
        rule.comments.iter().try_for_each(|comments| source.has_comments(*comments))
    };
    all().err().unwrap_or_else(Finding::pass)
}

type Check<T = ()> = Result<T, Finding>;

fn wrong<T>(message: String, at: Option<Node>) -> Check<T> {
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

    fn is_comment(&self, node: Node) -> bool {
        let text = self.syntax.text(node);
        let docstring = node.kind() == "string"
            && node.parent().is_some_and(|it| {
                it.byte_range() == node.byte_range() || matches!(it.kind(), "block" | "module")
            });
        let directive = text.starts_with("#!") || text.contains("-*-");
        (node.kind() == "comment" || docstring)
            && !directive
            && text.contains(char::is_alphanumeric)
    }

    fn has_comments(&self, comments: Comments) -> Check {
        let all: Vec<Node> = within(self.syntax.root())
            .filter(|it| matches!(it.kind(), "comment" | "string") && self.is_comment(*it))
            .collect();
        if comments == Comments::Functions {
            // What is defined inside a function is part of that function.
            let top = children(self.syntax.root());
            let functions = top.iter().filter(|it| {
                it.child_by_field_name("definition").unwrap_or(**it).kind() == FUNCTION
            });
            let above = |comment: &Node, function: &Node| {
                let between = self.syntax.source.get(comment.end_byte()..function.start_byte());
                comment.start_position().column == 0
                    && between.is_some_and(|it| it.chars().all(|c| !c.is_alphanumeric()))
            };
            let commented = |function: &&Node| {
                let next = all.partition_point(|it| it.start_byte() < function.start_byte());
                all.get(next).is_some_and(|it| it.start_byte() < function.end_byte())
                    || all[..next].last().is_some_and(|it| above(it, function))
            };
            if let Some(function) = functions.clone().find(|it| !commented(it)) {
                let name = within(*function)
                    .find(|it| it.kind() == FUNCTION)
                    .map_or("", |it| self.syntax.field(it, "name"));
                let message = format!(
                    "{} has no comment or docstring. Say what it does, what it takes and what it returns.",
                    text::quote(name)
                );
                return wrong(message, Some(*function))
                    .map_err(|it| it.because("a function has no comment"));
            }
            return match functions.count() {
                0 => wrong("Your program has no functions to comment yet.".into(), None),
                _ => Ok(()),
            };
        }
        let opening = |it: &Node| {
            it.kind().contains("import")
                || it.kind() == "comment"
                || within(*it).take(2).any(|it| it.kind() == "string" && self.is_comment(it))
        };
        let code = children(self.syntax.root())
            .into_iter()
            .find(|it| !opening(it))
            .map_or(usize::MAX, |it| it.start_byte());
        let header: Vec<&str> = all
            .iter()
            .filter(|it| it.start_byte() < code)
            .map(|it| self.syntax.text(*it))
            .collect();
        if header.is_empty() {
            wrong(
                "The file should start with a comment that says what the program is for.".into(),
                None,
            )
        } else if comments == Comments::DatedHeader && !header.iter().any(|it| DATE.is_match(it)) {
            wrong("The comment at the top of the file should give the date.".into(), None)
        } else {
            Ok(())
        }
    }
}

static DATE: LazyLock<Regex> = LazyLock::new(|| {
    let month = r"(jan|feb|mar(ch)?|apr|may|jun|jul|aug|sep|oct|nov|dec)";
    let forms = [
        r"\b(19|20)\d\d",
        r"\b\d\d?/\d\d?\b",
        r"\b\d\d?[-.]\d\d?[-.]\d\d\b",
        &format!(r"\b{month}[a-z]*\.? ?\d"),
        &format!(r"\d(st|nd|rd|th)?( of)?[ -]?{month}"),
    ];
    Regex::new(&format!("(?i-u){}", forms.join("|"))).expect("a valid pattern")
});

fn describe(construct: Construct) -> (&'static str, &'static [&'static str]) {
    match construct {
        Construct::For => ("`for` loop", &["for_statement", "for_in_clause"]),
        Construct::While => ("`while` loop", &["while_statement"]),
        Construct::Loop => ("loop", &["for_statement", "for_in_clause", "while_statement"]),
        Construct::If => ("`if`", &["if_statement", "conditional_expression"]),
        Construct::Elif => ("`elif`", &["elif_clause"]),
    }
}
