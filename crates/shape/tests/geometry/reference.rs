//! A tracer with no BVH and no bounds, to check worlds against.

use super::*;
use kinora_shape::Occlusion;

/// A solid that is traced by the definitions, with each leaf in a world of its own.
struct Reference {
    body: Body,
    clips: Vec<Reference>,
    bounds: Vec<Reference>,
}

enum Body {
    Leaf(u32, Box<World>),
    Csg(Operation, Vec<Reference>),
}

impl Reference {
    fn new(solid: &Solid, count: &mut u32) -> Self {
        let unnumbered = |solids: &[Solid]| solids.iter().map(|solid| Self::new(solid, &mut 0)).collect();
        let body = match &solid.kind {
            SolidKind::Csg(operation, children) => {
                Body::Csg(*operation, children.iter().map(|child| Self::new(child, count)).collect())
            }
            kind => {
                *count += 1;
                Body::Leaf(*count - 1, Box::new(world([super::solid(kind.clone())])))
            }
        };
        Self { body, clips: unnumbered(&solid.clipped_by), bounds: unnumbered(&solid.bounded_by) }
    }

    fn holds(&self, point: DVec3) -> bool {
        self.clips.iter().all(|clip| clip.holds(point))
            && match &self.body {
                Body::Leaf(_, world) => holds(world, point),
                Body::Csg(Operation::Intersection, children) => children.iter().all(|child| child.holds(point)),
                Body::Csg(_, children) => children.iter().any(|child| child.holds(point)),
            }
    }

    fn crossings(&self, origin: DVec3, direction: DVec3) -> Vec<(f64, u32)> {
        let at = |distance: f64| origin + direction.normalize() * distance;
        let mut found = Vec::new();
        if self.bounds.iter().any(|bound| !bound.holds(origin) && bound.crossings(origin, direction).is_empty()) {
            return found;
        }
        match &self.body {
            Body::Leaf(number, world) => {
                let mut ray = rays(&[(origin, direction)]);
                while let Some(hits) = Some(world.intersect(&ray)).filter(|hits| hits.leaves[0] != MISS) {
                    found.push((hits.distances[0], *number));
                    ray.t_min[0] = hits.distances[0];
                }
            }
            Body::Csg(operation, children) => {
                for (place, child) in children.iter().enumerate() {
                    found.extend(child.crossings(origin, direction).into_iter().filter(|&(distance, _)| {
                        let mut others = children.iter().enumerate().filter(|other| other.0 != place);
                        *operation == Operation::Union
                            || others
                                .all(|other| other.1.holds(at(distance)) == (*operation == Operation::Intersection))
                    }));
                }
            }
        }
        found.retain(|&(distance, _)| self.clips.iter().all(|clip| clip.holds(at(distance))));
        found
    }
}

/// Checks a world against the reference, and returns how many rays hit.
pub fn assert_matches_reference(solids: Vec<Solid>, lines: &[(DVec3, DVec3)], t_max: f64) -> usize {
    let mut count = 0;
    let references: Vec<Reference> = solids.iter().map(|solid| Reference::new(solid, &mut count)).collect();
    let (world, rays) = (world(solids), Rays { t_max: Column::filled(lines.len(), t_max), ..rays(lines) });
    let (hits, occlusion) = (world.intersect(&rays), world.occluded(&rays));
    for (slot, &(origin, direction)) in lines.iter().enumerate() {
        let crossings = references.iter().flat_map(|solid| solid.crossings(origin, direction));
        let expected =
            crossings.filter(|crossing| crossing.0 < t_max).min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let actual = (hits.leaves[slot] != MISS).then(|| (hits.distances[slot], hits.leaves[slot]));
        assert_eq!(actual, expected, "ray {slot} from {origin} along {direction}");
        assert_eq!(occlusion[slot], if expected.is_some() { Occlusion::Blocked } else { Occlusion::Clear });
        let roots: Vec<u32> = (0..).zip(&references).filter(|root| root.1.holds(origin)).map(|root| root.0).collect();
        assert_eq!(world.roots_containing(origin), roots);
        assert_eq!(holds(&world, origin), !roots.is_empty());
    }
    hits.leaves.iter().filter(|&&leaf| leaf != MISS).count()
}
