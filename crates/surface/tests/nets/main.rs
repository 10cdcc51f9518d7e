//! Nets keep their shape where they should, and agree with SciPy.

mod scipy;

use fastrand::Rng;
use kinora_base::{DVec2, DVec3, Rgb, math};
use kinora_surface::{Axis, Direction, Net, low_pass};

fn random_axis(random: &mut Rng, direction: Direction, closed: bool) -> Axis {
    loop {
        let order = random.usize(2..=6);
        let count = order + random.usize(0..5);
        let mut knot = random.f64() - 2.0;
        let mut next = |_| {
            knot += if random.f64() < 0.2 { 0.0 } else { 0.1 + random.f64() };
            knot
        };
        let knots = (0..count + if closed { 1 } else { order }).map(&mut next).collect();
        match Axis::new(direction, order, count, closed, knots) {
            Ok(axis) if axis.breaks().iter().all(|&(_, times)| times < order) => return axis,
            _ => {}
        }
    }
}

fn random_net(random: &mut Rng, closed: [bool; 2]) -> Net {
    let axes = Direction::BOTH.map(|direction| random_axis(random, direction, closed[direction as usize]));
    let count = axes[0].count() * axes[1].count();
    let mut point = |_| DVec3::new(random.f64(), random.f64(), random.f64());
    let (points, colours) = ((0..count).map(&mut point).collect(), (0..count).map(|at| point(at).as_vec3()).collect());
    let net = Net::new(axes, points).and_then(|net| net.with_colours(colours)).expect("a valid net");
    let weights = (0..count).map(|_| 0.3 + 2.0 * random.f64()).collect();
    if random.bool() { net.with_weights(weights).expect("positive weights") } else { net }
}

fn any_net(random: &mut Rng) -> Net {
    let closed = [random.bool(), random.bool()];
    random_net(random, closed)
}

fn shares() -> impl Iterator<Item = DVec2> {
    (0..49).map(|at| DVec2::new(f64::from(at % 7), f64::from(at / 7)) / 6.0)
}

#[track_caller]
fn assert_same_surface(one: &Net, other: &Net) {
    for share in shares() {
        let [a, b] = [one, other].map(|net| net.point(net.at_share(share)));
        assert!(a.distance(b) < 1e-10, "{a} and {b} at {share}: {:?}", one.axes());
        let [a, b] = [one, other].map(|net| net.colour(net.at_share(share)).unwrap_or(Rgb::ONE));
        assert!(a.distance(b) < 1e-5, "colours {a} and {b} at {share}");
    }
}

#[test]
fn refining_and_raising_leave_the_shape_unchanged() {
    let random = &mut Rng::with_seed(1);
    for round in 0..300 {
        let (net, direction) = (any_net(random), Direction::BOTH[round % 2]);
        let axis = net.axis(direction);
        let knots: Vec<f64> = (0..random.usize(1..6)).map(|_| axis.at_share(random.f64())).collect();
        assert_same_surface(&net, &net.refined(direction, &knots).expect("knots in range"));
        assert_same_surface(&net, &net.subdivided(direction, 3).expect("a small net"));
        let raised = net.raised(direction, axis.order() + 1 + round % 3).expect("a low order");
        assert_eq!(raised.axis(direction).order(), axis.order() + 1 + round % 3);
        assert_same_surface(&net, &raised);
    }
}

#[test]
fn compatible_nets_share_their_axes_and_keep_their_shapes() {
    let random = &mut Rng::with_seed(2);
    for _ in 0..200 {
        let (first, second) = (any_net(random), any_net(random));
        let [one, other] = first.compatible(&second).expect("small nets");
        assert_eq!(one.axes(), other.axes());
        assert_same_surface(&first, &one);
        assert_same_surface(&second, &other);
        assert_same_surface(&second, &one.blended(&other, |_| 1.0).expect("small nets"));
    }
}

fn sampled(closed: [bool; 2], size: [usize; 2], point: impl Fn(f64, f64) -> DVec3) -> (Net, Vec<(DVec2, DVec3)>) {
    let axes =
        Direction::BOTH.map(|way| Axis::for_fit(way, 4, size[way as usize], closed[way as usize]).expect("an axis"));
    let [us, vs] = axes.each_ref().map(|axis| axis.sites(axis.count()));
    let samples: Vec<_> =
        vs.iter().flat_map(|&v| us.iter().map(move |&u| DVec2::new(u, v))).map(|at| (at, point(at.x, at.y))).collect();
    let points: Vec<_> = samples.iter().map(|sample| sample.1).collect();
    (Net::fitted(axes, size, &points).expect("a fit"), samples)
}

#[test]
fn a_fit_passes_through_its_points() {
    for closed in [[false, false], [true, false], [true, true]] {
        let (net, samples) = sampled(closed, [9, 5], |u, v| DVec3::new(u, math::sin(40.0 * u * v), v));
        assert!(samples.iter().all(|&(at, point)| net.point(at).distance(point) < 1e-10));
    }
}

#[test]
fn a_revolved_line_is_an_exact_cylinder_facing_outwards() {
    let along = Axis::uniform(Direction::V, 2, 2, false).expect("an axis");
    let tube = Net::revolved(along, &[DVec3::new(2.0, 0.0, 0.0), DVec3::new(2.0, 1.0, 0.0)]).expect("a tube");
    assert!(!tube.enclosure().is_solid);
    for share in shares() {
        assert!(tube.nearest(tube.point(share * 0.7 + 0.1)).distance(share * 0.7 + 0.1) < 1e-5);
        let outward = tube.normal(share) * tube.enclosure().side;
        assert!(tube.point(share).with_y(0.0).distance(2.0 * outward) < 1e-12);
    }
}

#[test]
fn a_low_pass_takes_out_ripples_and_leaves_an_open_slope_straight_to_its_edges() {
    for closed in [false, true] {
        let axes = [(Direction::U, 33, false), (Direction::V, 16, closed)];
        let axes = axes.map(|(way, count, closed)| Axis::uniform(way, 4, count, closed).expect("an axis"));
        let slope = |at: usize| DVec3::new(1.0, 3.0, 0.0) * (at % 33) as f64 + 5.0;
        let ripple = |at: usize| DVec3::Y * math::sin((at % 33) as f64 * std::f64::consts::FRAC_PI_2);
        let net = Net::new(axes, (0..33 * 16).map(|at| slope(at) + ripple(at)).collect()).expect("a net");
        for (cutoff, left) in [(3.0, 0.0), (8.0, 0.5), (40.0, 1.0)] {
            let gains: Vec<_> =
                net.frequencies().iter().map(|frequency| low_pass(cutoff, frequency.length())).collect();
            let filtered = net.filtered(&gains).expect("finite gains");
            let mut points = filtered.points().iter().enumerate();
            assert!(points.all(|(at, point)| point.distance(slope(at) + ripple(at) * left) < 1e-10), "{cutoff}");
        }
    }
}
