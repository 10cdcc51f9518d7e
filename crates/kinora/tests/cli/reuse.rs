//! Running a job again does only what is needed, and gives what a cold run gives.

use crate::sandbox::{FADE, FILM, Sandbox, assert_says, wait_until};
use std::time::Duration;

#[test]
fn only_frames_that_an_edit_touches_are_rendered_again() {
    for output in ["f.png", "f.gif"] {
        let sandbox = Sandbox::with(&[("a.pov", FILM)]);
        let job = format!("render a.pov --size 32x24 -o out/{output}");
        sandbox.succeed(&job);
        sandbox.write("a.pov", format!("{FILM}// A remark.\n"));
        assert_says(&sandbox.succeed(&job), "0 frames rendered, 10 reused");
        sandbox.write("a.pov", FILM.replace("From (0.5", "From (0.6"));
        // The sixth frame is now the same as the first five, which a movie has in its store.
        let expected = if output == "f.png" { "4 frames rendered, 6 reused" } else { "3 frames rendered, 7 reused" };
        assert_says(&sandbox.succeed(&job), expected);
        sandbox.succeed(&job.replace("out/", "cold/"));
        assert!(sandbox.frames("out") == sandbox.frames("cold"));
        assert_says(&sandbox.succeed(&format!("{job} --fresh")), "10 frames rendered");
    }
}

#[test]
fn damaged_files_and_changed_assets_are_noticed() {
    let scene = "// ANIMATION 80\nplane { z, 1 pigment { image_map { ppm \"t.ppm\" } } finish { ambient 1 } }";
    let sandbox = Sandbox::with(&[("a.pov", scene), ("t.ppm", "P3 1 1 255 10 10 10\n")]);
    let job = "render a.pov --size 4x4 -o f.ppm";
    sandbox.succeed(job);
    let mut damaged = sandbox.read("f000002.ppm");
    *damaged.last_mut().unwrap() ^= 1;
    sandbox.write("f000002.ppm", damaged);
    assert_says(&sandbox.succeed(job), "1 frame rendered, 1 reused");
    sandbox.write("t.ppm", "P3 1 1 255 20 20 20\n");
    sandbox.succeed(job);
    assert_eq!(sandbox.greys(&["f000001.ppm", "f000002.ppm"]), [20, 20]);
}

#[test]
fn a_damaged_movie_or_kept_frame_is_made_again() {
    let sandbox = Sandbox::with(&[("a.pov", FADE)]);
    let job = "render a.pov --size 8x8 -o a.gif";
    sandbox.succeed(job);
    let movie = sandbox.read("a.gif");
    sandbox.write("a.gif", &movie[..40]);
    sandbox.write(&format!(".kinora/frames/{}", sandbox.list(".kinora/frames")[0]), "x");
    assert_says(&sandbox.succeed(job), "1 frame rendered, 3 reused");
    assert_eq!(sandbox.read("a.gif"), movie);
}

#[test]
fn what_is_kept_has_a_bound_and_can_be_cleared() {
    let sandbox = Sandbox::with(&[("a.pov", FADE)]);
    sandbox.succeed("render a.pov --size 8x8 -o a.gif --cache-size 0.6kB");
    let kept: usize =
        sandbox.list(".kinora/frames").iter().map(|name| sandbox.read(&format!(".kinora/frames/{name}")).len()).sum();
    assert!((1..=600).contains(&kept), "{kept}");
    sandbox.succeed("clean");
    assert_eq!(sandbox.list(""), ["a.gif", "a.pov"]);
}

#[test]
fn kills_at_random_moments_end_in_the_unbroken_film() {
    let (sandbox, mut random) = (Sandbox::with(&[("a.pov", FILM)]), fastrand::Rng::with_seed(3));
    for output in ["f.png", "f.apng"] {
        let job = format!("render a.pov --size 96x72 --fps 100 -o out/{output}");
        for _ in 0..8 {
            let _running = sandbox.start(&job);
            std::thread::sleep(Duration::from_micros(random.u64(..40_000)));
        }
        sandbox.succeed(&job);
        sandbox.succeed(&job.replace("out/", "cold/"));
    }
    assert_eq!(
        (sandbox.list("out"), sandbox.list("out/.kinora")),
        (sandbox.list("cold"), vec!["frames".into(), "stamps".into()])
    );
    assert!(sandbox.frames("out") == sandbox.frames("cold"));
}

#[test]
fn shards_run_side_by_side_and_a_last_run_makes_the_movie() {
    let sandbox = Sandbox::with(&[("a.pov", FILM)]);
    let job = "render a.pov --size 32x24 -o out/a.gif";
    let shards = [1, 2, 3].map(|shard| sandbox.start(&format!("{job} --shard {shard}/3")));
    assert!(shards.into_iter().all(|mut shard| shard.0.wait().unwrap().success()));
    assert_eq!(sandbox.list("out"), [".kinora"]);
    assert_says(&sandbox.succeed(job), "0 frames rendered");
    sandbox.succeed("render a.pov --size 32x24 -o cold.gif");
    assert!(sandbox.read("out/a.gif") == sandbox.read("cold.gif"));
    sandbox.succeed("render a.pov --size 8x6 -o part/a.png --shard 2/3");
    assert_eq!(sandbox.list("part")[1..], ["a000005.png", "a000006.png", "a000007.png"]);
}

const DOUBLING: &str = r#"// ANIMATION 200
#declare Shade = 10;
#if (frame_number > 1) #fopen F "state.txt" read #read (F, Shade) #fclose F #end
#fopen F "state.txt" write #write (F, 2 * Shade, ",") #fclose F
background { rgb Shade / 255 }"#;

#[test]
fn state_in_files_comes_out_right_for_any_choice_of_frames() {
    let sandbox = Sandbox::with(&[("a.pov", DOUBLING)]);
    sandbox.succeed("render a.pov --size 2x2 -o all.png");
    sandbox.succeed("render a.pov --size 2x2 -o some.png --frames 4");
    sandbox.succeed("render a.pov --size 2x2 -o shard.png --shard 3/5");
    assert_eq!(
        sandbox.greys(&["all000002.png", "all000005.png", "some000004.png", "shard000003.png"]),
        [20, 160, 80, 40]
    );
}

#[test]
fn a_frame_can_read_the_picture_of_the_one_before() {
    let scene = r#"plane { z, 1 finish { ambient 2 } pigment {
        #if (frame_number = 1) rgb 5 / 255 #else image_map { png concat("a", str(frame_number - 1, 0, 0), ".png") } #end
    } }"#;
    let sandbox = Sandbox::with(&[("a.pov", scene)]);
    for _ in 0..2 {
        sandbox.succeed("a.pov +W200 +H200 +KFF4");
        assert_eq!(sandbox.greys(&["a1.png", "a2.png", "a3.png", "a4.png"]), [10, 20, 40, 80]);
    }
}

#[test]
fn an_edit_during_a_job_is_told_or_ends_it() {
    use kinora::{Engine, Error, Event, Job, Options, Output, Setup};
    for stops_at_edit in [false, true] {
        let sandbox = Sandbox::with(&[("a.pov", FILM)]);
        let mut engine = Engine::new(&sandbox.path("a.pov"), Setup::default(), Options::new(8, 6)).unwrap();
        let job = Job::new(engine.timeline().unwrap(), Output::at(&sandbox.path("a.gif"), true).unwrap());
        let told = std::sync::Mutex::new(Vec::new());
        let result = engine.run(&Job { stops_at_edit, ..job }, &|event| match event {
            Event::Finished { number: 1, .. } => {
                sandbox.write("saved", FILM.replace("rgb 0.2", "rgb 0.25"));
                std::fs::rename(sandbox.path("saved"), sandbox.path("a.pov")).unwrap();
            }
            Event::Edited(path, _) => told.lock().unwrap().push(path.to_owned()),
            _ => {}
        });
        assert_eq!(matches!(result, Err(Error::Edited(_))), stops_at_edit);
        assert_eq!(told.into_inner().unwrap(), vec![sandbox.path("a.pov"); usize::from(!stops_at_edit)]);
    }
}

#[test]
fn watching_follows_includes_and_outlives_mistakes() {
    let sandbox = Sandbox::with(&[("a.pov", "#include \"sky.inc\"")]);
    let _running = sandbox.start("render a.pov --size 2x2 --watch");
    let becomes = |grey| wait_until(|| sandbox.path("a.png").exists() && sandbox.greys(&["a.png"]) == [grey]);
    wait_until(|| sandbox.path(".kinora").exists());
    sandbox.write("sky.inc", "background { rgb 0.2 }");
    becomes(51);
    sandbox.write("sky.inc", "background { rgb 1.0 }\n");
    becomes(255);
}
