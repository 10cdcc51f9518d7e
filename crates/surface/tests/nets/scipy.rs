//! Points, normals and refined control points beside those of SciPy.

use super::{random_net, shares};
use fastrand::Rng;
use kinora_surface::{Direction, Net};
use std::io::Write;
use std::process::{Command, Stdio};

const CHECK: &str = r#"
import sys
import numpy as np
from scipy.interpolate import BSpline, NdBSpline

checked = 0
for line in sys.stdin:
    (tu, ku, nu), (tv, kv, nv), controls, samples, knots, refined = eval(line)
    c = np.array(controls).reshape(nv, nu, 4)
    if len(tv) == nv + 1:
        t = np.array(tv)
        tv = [t[i % nv] + i // nv * (t[-1] - t[0]) for i in range(1 - kv, nv + kv)]
        c = c[(np.arange(nv + kv - 1) + 1 - kv + kv // 2) % nv]
    surface = NdBSpline((np.array(tv), np.array(tu)), c, (kv - 1, ku - 1))
    for (u, v), point, normal in samples:
        h, hu, hv = (surface([v, u], nu=order) for order in [(0, 0), (0, 1), (1, 0)])
        p = h[:3] / h[3]
        n = np.cross(hu[:3] - p * hu[3], hv[:3] - p * hv[3])
        assert np.abs(p - point).max() < 1e-9, (p, point)
        assert np.abs(n / np.linalg.norm(n) - normal).max() < 1e-9, (n, normal)
        checked += 1
    curves = BSpline(tu, np.array(controls).reshape(nv, nu, 4).transpose(1, 0, 2), ku - 1)
    for knot in knots:
        curves = curves.insert_knot(knot)
    refined = np.array(refined).reshape(nv, -1, 4).transpose(1, 0, 2)
    assert np.abs(curves.c[:len(refined)] - refined).max() < 1e-9
print(checked)
"#;

fn controls(net: &Net) -> Vec<[f64; 4]> {
    (0..net.points().len()).map(|number| net.homogeneous(number).to_array()).collect()
}

#[test]
#[ignore = "needs python3 with scipy"]
fn points_normals_and_refinement_agree_with_scipy() {
    let (random, mut lines) = (&mut Rng::with_seed(3), String::new());
    for round in 0..60 {
        let net = random_net(random, [false, round % 2 == 0]);
        // Refining clamps an open axis, which SciPy's insertion does not, so that one starts from the clamped net.
        let clamped = net.refined(Direction::U, &[]).expect("no new knots");
        let net = if round % 3 == 0 { net } else { clamped.clone() };
        let [u, v] = net.axes().each_ref().map(|axis| (axis.knots(), axis.order(), axis.count()));
        let places = shares().map(|share| net.at_share(share * 0.98 + 0.011));
        let samples: Vec<_> =
            places.map(|at| (at.to_array(), net.point(at).to_array(), net.normal(at).to_array())).collect();
        let knots: Vec<f64> = (0..round % 3 * 2).map(|_| net.axes()[0].at_share(random.f64())).collect();
        let refined =
            if knots.is_empty() { net.clone() } else { clamped.refined(Direction::U, &knots).expect("in range") };
        lines += &format!("{:?}\n", (u, v, controls(&net), samples, knots, controls(&refined)));
    }
    let mut python = Command::new("python3");
    let mut python = python.args(["-c", CHECK]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("python3");
    python.stdin.take().expect("a pipe").write_all(lines.as_bytes()).expect("python3 reads it all");
    let output = python.wait_with_output().expect("python3 ends");
    assert_eq!(String::from_utf8_lossy(&output.stdout).trim(), (60 * 49).to_string());
}
