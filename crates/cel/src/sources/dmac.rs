//! The paper tape of the D-MAC pencil follower.

use super::SourceError;
use crate::{Drawing, FIELD, Outline, Part, Rect};
use glam::DVec2;

#[derive(Default)]
struct Page {
    /// The sheet's corners, with the line of `ORIGINS`.
    corners: Option<(usize, Vec<DVec2>)>,
    tracks: Vec<Outline>,
    label: Option<String>,
}

/// Each page is a part, whose tracks are open outlines that are filled together.
pub fn dmac(text: &str) -> Result<Drawing, SourceError> {
    let (mut pages, mut in_origins) = (vec![Page::default()], false);
    for (number, line) in (1..).zip(text.replace("\r\n", "\n").split(['\n', '\r']).map(str::trim)) {
        let fault = |problem: &str| {
            SourceError::at_line(number, problem.replace("{}", &line.chars().take(40).collect::<String>()))
        };
        let (word, label) = line.split_once(',').unwrap_or((line, ""));
        let last = pages.len() - 1;
        let page = &mut pages[last];
        match &*word.trim().to_ascii_uppercase() {
            "" if label.is_empty() => continue,
            "PAGE" => pages.push(Page::default()),
            "ORIGINS" if page.corners.is_some() => return Err(fault("this page has had its ORIGINS already")),
            "ORIGINS" => page.corners = Some((number, Vec::new())),
            "TRACK" => {
                page.tracks.push(Outline::default());
                page.label.get_or_insert_with(|| label.trim().into());
            }
            record => {
                let unknown = || fault("`{}` is not PAGE, ORIGINS, TRACK or a point such as `E5882 F1013`");
                let point = point(record).filter(|_| !line.contains(',')).ok_or_else(unknown)?;
                match (&mut page.corners, page.tracks.last_mut()) {
                    (Some((_, corners)), _) if in_origins => corners.push(point),
                    (_, Some(track)) => track.points.push(point),
                    _ => return Err(fault("this point comes before any TRACK")),
                }
                continue;
            }
        }
        in_origins = word.trim().eq_ignore_ascii_case("ORIGINS");
    }
    let loose = pages.iter().filter(|page| page.corners.is_none()).flat_map(|page| &page.tracks);
    let bounds = loose.map(Outline::bounds).fold(Rect::default(), Rect::union);
    let mut parts = Vec::new();
    for Page { corners, mut tracks, label } in pages {
        // As complex numbers: a place is (point - origin) * factor + shift.
        let (origin, factor, shift) = match corners {
            None => {
                (bounds.centre(), DVec2::X * FIELD / bounds.size().max_element().max(1.0), DVec2::splat(FIELD / 2.0))
            }
            Some((line, corners)) => {
                let [origin, right, _, top] = corners[..] else {
                    return Err(SourceError::at_line(
                        line,
                        format_args!("ORIGINS needs 4 corners, but has {}", corners.len()),
                    ));
                };
                let level = (right - origin)
                    .try_normalize()
                    .ok_or_else(|| SourceError::at_line(line, "the first two corners of ORIGINS are the same"))?;
                let longer = origin.distance(right).max(origin.distance(top));
                (origin, DVec2::new(level.x, -level.y) * FIELD / longer, DVec2::ZERO)
            }
        };
        tracks.retain(|track| !track.points.is_empty());
        tracks.iter_mut().for_each(|track| track.move_points(|point| factor.rotate(point - origin) + shift));
        if !tracks.is_empty() {
            parts.push(Part { name: label.filter(|label| !label.is_empty()).map(Into::into), ..Part::plain(tracks) });
        }
    }
    if parts.is_empty() { Err(SourceError::NoTracks) } else { Ok(Drawing::new(parts)) }
}

fn point(record: &str) -> Option<DVec2> {
    let (x, y) = record.strip_prefix('E')?.split_once('F')?;
    let number = |digits: &str| {
        (digits.len() == 4 && digits.bytes().all(|digit| digit.is_ascii_digit())).then(|| digits.parse().ok())?
    };
    Some(DVec2::new(number(x.trim_end())?, number(y)?))
}
