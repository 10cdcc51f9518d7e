//! Comparing the film of an export with kinora's own.

use crate::sandbox::{Sandbox, difference};

/// Has `program` render the export in `out`, and compares each frame with that in `ours`.
pub fn assert_same_film(sandbox: &Sandbox, program: &str, tolerance: f64) {
    sandbox.run_in("out", program, "povray.ini").success();
    let count = sandbox.frames("ours").len();
    assert!(count > 1, "`ours` holds no film");
    for number in 1..=count {
        let found = difference(
            &sandbox.image(&format!("out/scene{number}.png")),
            &sandbox.image(&format!("ours/f{number:06}.png")),
        );
        assert!(found < tolerance, "frame {number}: {found}");
    }
}

/// Renders and exports `s/scene.pov`, removes its folder, and checks that `program` makes the same film of the export.
pub fn assert_export_agrees(sandbox: &Sandbox, program: &str) {
    sandbox.succeed("render s/scene.pov --size 96x72 -o ours/f.png");
    sandbox.succeed("export s/scene.pov --to pov --size 96x72 -o out");
    std::fs::remove_dir_all(sandbox.path("s")).unwrap();
    assert_same_film(sandbox, program, 0.2);
}
