//! An export converts the images that POV-Ray cannot read.

use crate::export_language::HEAD;
use crate::sandbox::{KINORA, Sandbox, assert_says, difference};
use tiff::encoder::TiffEncoder;
use tiff::encoder::colortype::{RGB16, RGB32Float};

/// Four half-clear orange pixels. The `image` crate is built without this format.
const WEBP: &[u8] =
    b"RIFF\x1e\x00\x00\x00WEBPVP8L\x11\x00\x00\x00\x2f\x01\x40\x00\x10\x07P\xb2\x22W\xa6\x80\x81\x88\xe8\x7f\x00\x00";

/// Exports a scene with an image of many kinds, some of them misnamed, and has `program` render that.
fn assert_same_images(program: &str) {
    use image::ImageFormat::{Bmp, Gif, Jpeg, Png, Tga, Tiff, WebP};
    let picture = image::RgbaImage::from_fn(4, 4, |x, y| [60 * x as u8, 60 * y as u8, 128, 255 - 80 * y as u8].into());
    let (picture, sandbox, mut scene) = (image::DynamicImage::from(picture), Sandbox::with(&[]), HEAD.to_owned());
    let files = [
        ("", "a.webp", WebP, picture.clone()),
        ("png", "b.png", Jpeg, picture.to_rgb8().into()),
        ("jpeg", "c.jpg", Png, picture.clone()),
        ("sys", "d.bmp", Bmp, picture.to_rgb8().into()),
        ("tiff", "e.tif", Tiff, picture.to_rgb16().into()),
        ("tiff", "f.tif", Tiff, picture.to_rgb32f().into()),
        ("gif", "g.gif", Gif, picture.clone()),
        ("tga", "h.tga", Tga, picture.to_luma8().into()),
    ];
    for (index, (word, name, format, image)) in files.into_iter().enumerate() {
        match format {
            WebP => sandbox.write(name, WEBP),
            Tiff => {
                let mut file = TiffEncoder::new(std::fs::File::create(sandbox.path(name)).unwrap()).unwrap();
                match image.as_rgb16() {
                    Some(pixels) => file.write_image::<RGB16>(4, 4, pixels).unwrap(),
                    None => file.write_image::<RGB32Float>(4, 4, &image.to_rgb32f()).unwrap(),
                }
            }
            _ => image.save_with_format(sandbox.path(name), format).unwrap(),
        }
        scene += &format!(
            "polygon {{ 5, 0, x, x + y, y, 0 pigment {{ image_map {{ {word} concat(\"{name}\") }} }} \
             translate <{} - 2, {} - 1> scale 2 }}\n",
            index % 4,
            index / 4
        );
    }
    sandbox.write("scene.pov", scene + "background { rgb 0.3 }");
    sandbox.succeed("render scene.pov -o ours.png --size 48x36 --antialias off");
    sandbox.succeed("export scene.pov -o out --size 48x36 --antialias off");
    assert_says(&sandbox.list("out").join(" "), "a.webp.png assets b.png.png c.jpg.png d.bmp.png e.tif.png f.tif.exr");
    sandbox.run_in("out", program, "povray.ini +WT1").success();
    let found = difference(&sandbox.image("out/scene.png"), &sandbox.image("ours.png"));
    assert!(found < 0.1, "{found}");
}

#[test]
fn converted_images_keep_their_colours() {
    assert_same_images(KINORA);
}

#[test]
#[ignore = "needs povray"]
fn povray_reads_the_converted_images() {
    assert_same_images("povray");
}
