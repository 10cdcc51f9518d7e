//! What lasts from frame to frame: the setup, the files and the caches.

use super::assets::Assets;
use super::reuse::{FRAMES_TO_KEEP, Reuse};
use super::textures::RecentTextures;
use super::warnings::Warnings;
use crate::analysis::formula::Formulas;
use crate::analysis::keyed_names::KeyedNames;
use crate::diagnostic::{Diagnostic, DiagnosticKind};
use crate::output::Provenance;
use crate::setup::{Limits, Setup};
use crate::source::numerals::Numeral;
use crate::source::{Origins, SourceMap, Span, Symbol, Token};
use kinora_scene::Origin;
use std::fmt::Display;
use std::path::{Path, PathBuf};

/// The state that lasts as long as an evaluator. No cache in it changes what a frame comes to.
pub struct Job {
    /// The scene file's path, as the job gave it.
    pub scene: PathBuf,
    pub setup: Setup,
    pub sources: SourceMap,
    pub assets: Assets,
    pub formulas: Formulas,
    pub reuse: Reuse,
    pub origins: Origins,
    pub recent_textures: RecentTextures,
    pub warnings: Warnings,
    pub keyed_names: KeyedNames,
}

impl Job {
    pub fn new(scene: &Path, setup: Setup) -> Self {
        debug_assert!(!(setup.record && setup.reuse), "replayed work would be missing from a recording");
        let (sources, formulas, reuse, origins, recent_textures, warnings, keyed_names) = Default::default();
        let (assets, scene) = (Assets::new(scene, &setup), scene.to_owned());
        Self { scene, setup, sources, assets, formulas, reuse, origins, recent_textures, warnings, keyed_names }
    }

    /// Drops the tokens, and all that refers to them by number.
    pub fn forget_sources(&mut self) {
        (self.sources, self.formulas, self.origins, self.reuse, self.keyed_names) = Default::default();
        self.warnings.forget_spans();
    }

    pub fn provenance(&self, origin: Origin) -> Option<Provenance> {
        let mut spans = self.origins.spans(origin);
        let location = self.sources.locate(spans.next()?);
        Some(Provenance {
            location,
            calls: spans.map(|span| (self.spelling(span), self.sources.locate(span))).collect(),
        })
    }

    pub fn limits(&self) -> &Limits {
        &self.setup.limits
    }

    pub fn limit_error(&self, what: impl Display, limit: &str) -> Box<Diagnostic> {
        let mut limits = self.setup.limits;
        let value = limits.by_name().into_iter().find(|(name, _)| *name == limit).map_or(0, |(_, value)| *value);
        Diagnostic::error(format_args!("{what} is past the {limit} limit of {value}"))
            .with_kind(DiagnosticKind::PastLimit)
            .with_help(format_args!("if that is intended, raise it with `--limit {limit}=N`"))
    }

    /// Returns the text of the token at `span`.
    pub fn spelling(&self, span: Span) -> String {
        match self.sources.token(span.0) {
            Token::Word(name) => self.name(name).to_owned(),
            _ => {
                let location = self.sources.locate(span);
                location.excerpt[location.marked].to_owned()
            }
        }
    }

    /// Drops what recent frames have not used. In a film that `has_shots`, most of the text is over for good.
    pub fn forget_unused_memos(&mut self, has_shots: bool) {
        let frame = self.reuse.frame;
        self.reuse.sites.retain(|(span, _), site| {
            // Outer records share their objects with those around them, so keeping them costs little.
            let is_recent = (site.is_outer && !has_shots) || frame - site.frame < FRAMES_TO_KEEP;
            site.frame == frame || (is_recent && self.sources.is_in_use(*span))
        });
    }

    /// Returns the value of a `Token::Number`.
    #[inline(always)]
    pub fn number(&self, numeral: Numeral) -> f64 {
        self.sources.numerals.value(numeral)
    }

    pub fn name(&self, symbol: Symbol) -> &str {
        self.sources.name(symbol)
    }
}
