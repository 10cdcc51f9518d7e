//! Works the editor's whole window, with no screen, for `cargo xtask bench editor`. Prints the milliseconds that each
//! action takes until its result is drawn.
//!
//! `editor SCENE`

use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use kinora_editor::document::Document;
use kinora_editor::egui::{Event, Key, Modifiers, MouseWheelSource, MouseWheelUnit, TouchPhase, vec2};
use kinora_editor::{App, Session, Settings};
use std::time::{Duration, Instant};

#[global_allocator]
static ALLOCATOR: kinora::allocator::Recycler = kinora::allocator::Recycler;

type Window = Harness<'static, App>;

fn session(window: &Window) -> &Session {
    window.state().session().expect("an open scene")
}

/// Draws the window, waits for a picture of what it then holds, and draws that.
fn settle(window: &mut Window) {
    window.step();
    let now = (session(window).document.revision(), session(window).frame);
    loop {
        let status = session(window).preview.status();
        assert!(status.error.is_none(), "{:?}", status.error);
        let is_listed = status.snapshot.is_some_and(|snapshot| (snapshot.revision, snapshot.frame) == now);
        if is_listed && status.shown.is_some_and(|shown| (shown.revision, shown.frame) == now) {
            return window.step();
        }
        std::thread::sleep(Duration::from_micros(200));
    }
}

fn press(window: &mut Window, modifiers: Modifiers, key: Key) {
    window.key_press_modifiers(modifiers, key);
    settle(window);
}

/// Returns the median of three runs of `act`. What `prepare` takes does not count.
fn time(window: &mut Window, prepare: impl Fn(&mut Window), act: impl Fn(&mut Window)) -> Duration {
    let mut times = [(); 3].map(|()| {
        prepare(window);
        let began = Instant::now();
        act(window);
        began.elapsed()
    });
    times.sort();
    times[1]
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (scene, state) = (std::env::args().nth(1).ok_or("a scene is needed")?, tempfile::tempdir()?);
    let (settings, began) = (Settings { state_folder: state.path().into(), ..Settings::default() }, Instant::now());
    let document = Document::open(scene.as_ref())?;
    let builder = Harness::builder().with_size([1440.0, 900.0]).with_step_dt(0.02);
    let window = &mut builder.build_eframe(|made| App::new(&made.egui_ctx, settings, Some(document.into())));
    settle(window);
    let open = began.elapsed();

    // The timeline's last rows hold the longest tracks.
    window.hover_at(window.get_by_label("Tracks").rect().center());
    let (unit, delta, modifiers) = (MouseWheelUnit::Point, vec2(0.0, -1e8), Modifiers::NONE);
    window.event(Event::MouseWheel {
        unit,
        delta,
        modifiers,
        phase: TouchPhase::Move,
        source: MouseWheelSource::Unknown,
    });
    window.run_steps(10);
    let redraw = time(window, |_| {}, Window::step);
    let step = time(window, |_| {}, |window| press(window, Modifiers::NONE, Key::ArrowRight));

    let open_menu = |window: &mut Window| {
        window.get_by_label("Add").click();
        window.run_steps(2);
        window.get_by_label("Sphere").click();
    };
    let edit = time(window, open_menu, settle);
    // The last sphere may have been put aside, and the clicks below go to the middle of the view.
    press(window, Modifiers::NONE, Key::Period);
    window.run_steps(30);
    let aim = |window: &mut Window| {
        press(window, Modifiers::NONE, Key::Escape);
        press(window, Modifiers::ALT, Key::A);
        window.get_by_label("Viewport").click();
    };
    let select = time(window, aim, |window| {
        let began = Instant::now();
        while session(window).selection.is_none() {
            assert!(began.elapsed() < Duration::from_secs(10), "the click selected nothing");
            window.step();
        }
    });
    let times = [open, redraw, step, edit, select].map(|time| format!("{:.1}", 1e3 * time.as_secs_f64()));
    println!("{}", times.join(" "));
    Ok(())
}
