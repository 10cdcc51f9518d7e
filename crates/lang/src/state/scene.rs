//! The parts of a scene besides its objects, and the defaults that blocks start from.

use super::shots::OpenShot;
use crate::source::Span;
use crate::values::CameraValue;
use kinora_base::{Content, Shared};
use kinora_cel::Figure;
use kinora_cel::sources::Charset;
use kinora_scene::{Atmosphere, Layer, Settings, Texture};

/// What, besides variables, decides the meaning of the text that follows.
#[derive(Clone, Default, Content)]
pub struct Context {
    pub version: Option<u32>,
    pub defaults: Shared<Defaults>,
    /// The folder of the scene that a shot has included, with its separator. Files are looked for there first.
    pub folder: Option<std::sync::Arc<str>>,
}

pub fn hundredths(version: f64) -> u32 {
    (version * 100.0).round() as u32
}

/// What `#default` sets.
#[derive(Clone, Debug, Default, Content)]
pub struct Defaults {
    /// The default texture, which is always a single layer.
    pub texture: Shared<Texture>,
    pub view: Shared<CameraValue>,
}

impl Defaults {
    pub fn layer(&self) -> &Layer {
        self.texture.top_layer().expect("the default texture is never patterned")
    }
}

/// What the scene holds besides objects.
#[derive(Clone, Debug, Content)]
pub struct Globals {
    /// The noise generator is 0 until the scene names one.
    pub settings: Settings,
    pub charset: Charset,
    pub view: CameraValue,
    pub atmosphere: Atmosphere,
    pub cels: Vec<PendingCel>,
}

impl Default for Globals {
    fn default() -> Self {
        let mut settings = Settings::default();
        settings.noise.generator = 0;
        Self {
            settings,
            charset: Charset::default(),
            view: CameraValue::default(),
            atmosphere: Atmosphere::default(),
            cels: Vec::new(),
        }
    }
}

/// A cel that has been read, and is drawn when the scene ends.
#[derive(Clone, Debug, Content)]
pub struct PendingCel {
    pub figure: Shared<Figure>,
    /// The cost of this cel and of all before it.
    pub cost: u64,
    pub is_under: bool,
    pub span: Span,
    /// The shot that it stands in, whose clock it is drawn by.
    #[content(skip)]
    pub shot: Option<OpenShot>,
}
