//! A mistake in a file that a person wrote, shown at its line.

use std::fmt;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::text;

#[derive(Debug)]
pub struct Diagnostic {
    pub message: String,
    pub help: Option<String>,
    pub path: String,
    /// Counted from 1, as is `column`.
    pub line: usize,
    pub column: usize,
    /// The text of that line.
    pub source: String,
}

impl Diagnostic {
    pub fn render(&self, renderer: &Renderer) -> String {
        let source = text::clip(&self.source, 400);
        let start = source.char_indices().nth(self.column.saturating_sub(1));
        let start = start.map_or(source.len(), |(at, _)| at);
        let word = source[start..].find([':', ' ', ',']).unwrap_or(source.len() - start);
        let snippet = Snippet::source(&source)
            .line_start(self.line)
            .path(&self.path)
            .annotation(AnnotationKind::Primary.span(start..start + word));
        let help = self.help.iter().map(|help| Level::HELP.message(text::visible(help)));
        let title = Level::ERROR.primary_title(text::visible(&self.message));
        renderer.render(&[title.element(snippet).elements(help)])
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}: {}", self.path, self.line, self.message)
    }
}

impl std::error::Error for Diagnostic {}
