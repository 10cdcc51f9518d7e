//! Small pictures, drawn rather than taken from a font.

use crate::preview::Role;
use eframe::egui::{Color32, Painter, Pos2, Shape, Stroke, Vec2, vec2};

/// A small picture that is painted from shapes.
#[derive(Clone, Copy)]
pub enum Icon {
    Play,
    Pause,
    /// These three point the way that their sign says.
    End(f32),
    Key(f32),
    Step(f32),
    Open,
    Of(Role),
    Drawing,
    /// An eye, which is open or shut.
    Eye(bool),
}

/// Makes the mark of a keyframe.
pub fn diamond(centre: Pos2, radius: f32, fill: Color32, stroke: Stroke) -> Shape {
    Shape::convex_polygon(
        [Vec2::UP, Vec2::RIGHT, Vec2::DOWN, Vec2::LEFT].map(|way| centre + way * radius).into(),
        fill,
        stroke,
    )
}

impl Icon {
    pub fn paint(self, painter: &Painter, centre: Pos2, colour: Color32) {
        let (stroke, at) = (Stroke::new(1.3, colour), |&(x, y): &(f32, f32)| centre + vec2(x, y));
        let fill = |points: &[(f32, f32)]| Shape::convex_polygon(points.iter().map(at).collect(), colour, Stroke::NONE);
        let line = |points: &[(f32, f32)]| Shape::line(points.iter().map(at).collect(), stroke);
        let ring = |points: &[(f32, f32)]| Shape::closed_line(points.iter().map(at).collect(), stroke);
        let arrow = |from: f32, to: f32| fill(&[(from, -4.5), (to, 0.0), (from, 4.5)]);
        let bar = |x: f32, half: f32| fill(&[(x - half, -5.0), (x + half, -5.0), (x + half, 5.0), (x - half, 5.0)]);
        painter.extend(match self {
            Self::Play => vec![fill(&[(-4.0, -6.0), (6.0, 0.0), (-4.0, 6.0)])],
            Self::Pause => vec![bar(-3.0, 1.5), bar(3.0, 1.5)],
            Self::End(way) => vec![arrow(-4.0 * way, 3.0 * way), bar(4.0 * way, 1.0)],
            Self::Key(way) => vec![arrow(-7.0 * way, -way), diamond(at(&(3.5 * way, 0.0)), 4.0, colour, Stroke::NONE)],
            Self::Step(way) => vec![line(&[(-2.0 * way, -4.0), (2.0 * way, 0.0), (-2.0 * way, 4.0)])],
            Self::Open => vec![line(&[(-4.0, -2.0), (0.0, 2.0), (4.0, -2.0)])],
            Self::Drawing => vec![line(&[(-6.0, 4.0), (-3.0, -4.0), (1.0, 3.0), (6.0, -4.0)])],
            Self::Eye(true) => vec![
                ring(&[
                    (-6.5, 0.0),
                    (-3.5, -3.0),
                    (0.0, -4.0),
                    (3.5, -3.0),
                    (6.5, 0.0),
                    (3.5, 3.0),
                    (0.0, 4.0),
                    (-3.5, 3.0),
                ]),
                Shape::circle_filled(centre, 2.0, colour),
            ],
            Self::Eye(false) => vec![line(&[(-6.5, -1.0), (-3.5, 2.0), (0.0, 3.0), (3.5, 2.0), (6.5, -1.0)])],
            Self::Of(Role::Camera) => {
                vec![
                    ring(&[(-6.0, -4.0), (2.0, -4.0), (2.0, 4.0), (-6.0, 4.0)]),
                    fill(&[(2.0, 0.0), (7.0, -4.0), (7.0, 4.0)]),
                ]
            }
            Self::Of(Role::Light(_)) => {
                let ways = (0..8).map(|ray| Vec2::angled(ray as f32 * std::f32::consts::FRAC_PI_4));
                let rays = ways.map(|way| Shape::line_segment([centre + way * 4.6, centre + way * 7.0], stroke));
                rays.chain([Shape::circle_filled(centre, 2.8, colour)]).collect()
            }
            Self::Of(Role::Shape) => vec![
                ring(&[(0.0, -6.0), (5.5, -3.0), (5.5, 3.0), (0.0, 6.0), (-5.5, 3.0), (-5.5, -3.0)]),
                line(&[(-5.5, -3.0), (0.0, 0.0), (5.5, -3.0)]),
                line(&[(0.0, 0.0), (0.0, 6.0)]),
            ],
            Self::Of(Role::Group) => {
                vec![
                    Shape::circle_stroke(at(&(2.0, -2.0)), 4.0, stroke),
                    ring(&[(-6.0, -2.0), (2.0, -2.0), (2.0, 6.0), (-6.0, 6.0)]),
                ]
            }
        });
    }
}
