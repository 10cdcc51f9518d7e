//! Files as NumPy, pandas and spreadsheets write them.

#![cfg(test)]

use kinora_base::{Digest, Gamma};
use kinora_data::{Array, Colormap, DataError, Input, Selection, write_npz};
use std::io::Write;

fn npy(descr: &str, is_fortran: bool, shape: &str, bytes: &[u8]) -> Vec<u8> {
    let order = if is_fortran { "True" } else { "False" };
    let header = format!("{{'descr': {descr}, 'fortran_order': {order}, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), bytes].concat()
}

fn deflated_npz(name: &str, member: &[u8]) -> Vec<u8> {
    let mut archive = rawzip::ZipArchiveWriter::new(Vec::new());
    let (mut entry, _) = archive.new_file(name).compression_method(rawzip::CompressionMethod::DEFLATE).start().unwrap();
    entry.write_all(&miniz_oxide::deflate::compress_to_vec(member, 1)).unwrap();
    entry.finish(rawzip::DataDescriptorOutput::new(crc32fast::hash(member), member.len() as u64)).unwrap();
    archive.finish().unwrap()
}

fn open(file: impl AsRef<[u8]>, names: &[&str]) -> Result<Array, DataError> {
    let selection = Selection { names: names.iter().map(|&name| name.into()).collect(), ..Selection::default() };
    kinora_data::open("a", Input::Bytes(file.as_ref().to_vec().into()), Digest::default(), &selection)
}

#[track_caller]
fn assert_holds(array: Result<Array, DataError>, shape: &[usize], numbers: &[f64]) {
    let array = array.unwrap();
    assert_eq!((array.shape(), &array.to_f64s().unwrap()[..]), (shape, numbers));
}

#[track_caller]
fn assert_says<T>(result: Result<T, DataError>, words: &str) {
    let DataError { message, help } = result.err().expect("an error");
    assert!(format!("{message}; {}", help.unwrap_or_default()).contains(words), "{message}");
}

#[test]
fn every_type_and_byte_order_is_read() {
    for (descr, bytes, number) in [
        ("|b1", &[1][..], 1.0),
        ("|i1", &[0xfe], -2.0),
        (">i2", &[0xff, 0xfd], -3.0),
        ("<u4", &[1, 1, 0, 0], 257.0),
        (">i8", &[0, 0, 0, 0, 0, 0, 1, 2], 258.0),
        ("<f2", &[0, 0x3e], 1.5),
        (">f4", &0.25f32.to_be_bytes(), 0.25),
        ("<f8", &0.1f64.to_le_bytes(), 0.1),
        ("<f16", &(0xc000_c000_0000_0000_0000u128).to_le_bytes(), -3.0),
    ] {
        assert_holds(open(npy(&format!("'{descr}'"), false, "(1,)", bytes), &[]), &[1], &[number]);
    }
}

#[test]
fn fortran_order_and_records_give_the_same_rows() {
    let rows = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0];
    assert_holds(open(npy("'|u1'", true, "(2, 3)", &[1, 4, 2, 5, 3, 6]), &[]), &[2, 3], &rows);
    let records = npy("[('id', '|u1'), ('pos', '|u1', (3,))]", false, "(2,)", &[9, 1, 2, 3, 9, 4, 5, 6]);
    assert_holds(open(&records, &["pos"]), &[2, 3], &rows);
    assert_says(open(&records, &["p"]), "has no field \"p\"; it has \"id\", \"pos\"");
}

#[test]
fn steps_are_blended_held_and_wrapped() {
    let path = Array::new(&[2, 1, 2], vec![9.0, 0.0, 1.0, 4.0]).unwrap();
    assert_holds(path.at_step(0.25, &[]), &[1, 2], &[7.0, 1.0]);
    assert_holds(path.at_step(7.0, &[]), &[1, 2], &[1.0, 4.0]);
    assert_holds(path.at_step(0.25, &[10.0, 0.0]), &[1, 2], &[9.5, 1.0]);
    assert_holds(path.at_step(0.5, &[]).unwrap().columns(&[1]), &[1], &[2.0]);
    assert_eq!(path.range().unwrap(), [0.0, 9.0]);
}

#[test]
fn a_compressed_archive_is_read_at_any_step() {
    let bytes = Vec::from_iter((0..3u32 << 20).map(|at| (at / 1024 % 251) as u8));
    let array = open(deflated_npz("pos.npy", &npy("'|u1'", false, "(3072, 1024)", &bytes)), &["pos"]).unwrap();
    for step in [3000, 2, 1500] {
        assert_holds(array.at_step(step.into(), &[]), &[1024], &[f64::from(step % 251); 1024]);
    }
}

#[test]
fn written_arrays_are_read_back() {
    let (pos, mut file) = (Array::new(&[2, 2], vec![1i16, 2, 3, 4]).unwrap(), Vec::new());
    write_npz(&mut file, &[("part".into(), pos.columns(&[1]).unwrap()), ("größe".into(), pos)]).unwrap();
    assert_holds(open(&file, &["größe"]), &[2, 2], &[1.0, 2.0, 3.0, 4.0]);
    assert_holds(open(&file, &["part"]), &[2], &[2.0, 4.0]);
    assert_says(open(&file, &[]), "holds several arrays: name one; it has \"part\", \"größe\"");
    assert_says(open(&file[..file.len() / 2], &["part"]), "cut short");
}

#[test]
fn names_in_a_windows_code_page_keep_their_letters() {
    assert_holds(open(b"H\xf6he,Preis \x80\n1,2\n3,4\n", &["Preis €", "Höhe"]), &[2, 2], &[2.0, 1.0, 4.0, 3.0]);
}

#[test]
fn tables_are_read_however_they_were_saved() {
    let utf16 = [0xfeff].into_iter().chain("x\ty\r\n1.5\t-2\r\n3\t4000\r\n".encode_utf16()).flat_map(u16::to_le_bytes);
    assert_holds(open(Vec::from_iter(utf16), &["x", "y"]), &[2, 2], &[1.5, -2.0, 3.0, 4000.0]);
    for text in [
        "x,y\n1.5,-2\n3,4000",
        "\u{feff}\"x\",\"y\"\r\n\"1.5\",-2\r\n3,\"4,000.0\"\r\n,\r\n\r\n",
        ",x,name,y\n0,1.5,\"a, \"\"b\"\"\nc\",-2\n1,3,d,4e3\n",
        "X ; Y\n1,5;-2\n3;4000\n",
        "sep=;\nx;y\n1,5;-2\n3;4.000,0\n",
        "# x y\n1.500000e+00 -2.000000e+00\n3.000000e+00 4.000000e+03\n",
        "Run 7\n\nx, y\r1.5, -2\r3, 4000\r",
        "x,y\n[m],-\n1.5,-2\n3,4000\n",
        "  x      y\n  1.5   -2\n  3   4000\n",
        ",Unnamed: 0,x,y\n0,0,1.5,-2\n1,1,3,4000\n",
        "colour,x,y\n#f00,1.5,-2\n#00ff0080,3,4000\n",
        "id,x,y\n#1,1.5,-2\n#2,3,4000\n",
        "x,y\n1.5,-2\n#100,7\n3,4000\n",
        "x y\n1.5 -2 # the first\n3 4000\n",
    ] {
        for names in [&["x", "y"][..], &[]] {
            let array = open(text, names).unwrap_or_else(|error| panic!("{text:?}: {error}"));
            assert_eq!(array.to_f64s().unwrap(), [1.5, -2.0, 3.0, 4000.0], "{text:?}");
        }
    }
    for text in ["     x     y\n0  1.5    -2\n1  3.0  4000", "\"x\" \"y\"\n\"1\" 1.5 -2\n\"2\" 3 4000\n"] {
        assert_holds(open(text, &["x", "y"]), &[2, 2], &[1.5, -2.0, 3.0, 4000.0]);
    }
    assert_holds(open("0,1,2\n3,4,5\n", &[]), &[2, 3], &[0.0, 1.0, 2.0, 3.0, 4.0, 5.0]);
    assert_holds(open("0,1\n0.5,1.5\n", &[]), &[1, 2], &[0.5, 1.5]);
    assert_eq!(open("name,x\nFe,1\n\"O, 2\",2\n", &["name"]).unwrap().to_strings().unwrap(), ["Fe", "O, 2"]);
    assert_holds(open(b"T (\xb0C);x\n1;2\n", &["x"]), &[1], &[2.0]);
}

#[test]
fn a_header_may_be_made_of_numbers() {
    for text in [
        "2019,2020\n1.5,-2\n3,4000",
        "Output\n\ncountry;2021;2020\nChad;1,5;-2\nPeru;3;4000\n",
        "2019,2020\nkg,kg\n1.5,-2\n3,4000",
        ",10,25\n0,1.5,-2\n1,3,4000\n",
        "time,450\n1.5,-2\n3,4000\n",
    ] {
        assert_holds(open(text, &[]), &[2, 2], &[1.5, -2.0, 3.0, 4000.0]);
    }
    assert_holds(open("1914,1918\n1939,1945\n", &[]), &[2, 2], &[1914.0, 1918.0, 1939.0, 1945.0]);
    assert_holds(open("O,0,1\nH,0.5,1.5\n", &[]), &[2, 2], &[0.0, 1.0, 0.5, 1.5]);
    let decimals = "0.5,1.5,2.5\n".repeat(5);
    assert_says(open(format!("10,20,30\n{decimals}"), &[]), "in line 1 of `a` may be names or values");
    assert_holds(open(format!("10,20,30\n{decimals}"), &["20"]), &[5], &[1.5; 5]);
    for start in ["0,0,0", "10.0,20,30"] {
        assert_eq!(open(format!("{start}\n{decimals}"), &[]).unwrap().shape(), [6, 3]);
    }
}

#[test]
fn a_last_row_of_totals_is_no_data() {
    for table in [
        "day,rain\nMon,1.5\nTue,4\nTotal,5.5\n",
        "day;rain\r\nMo;1,5\r\nDi;4\r\n;\r\nSumme:;5,5\r\n;\r\n",
        "day,hours,rain\n1,8,1.5\n2,8,4\nGrand Total,,5.51",
        "rain,day\n1.5,Mon\n4,Tue\n5.5,Total\n",
        "day rain\n1 1.5\n2 4\nAll 5.5\n# end\n",
    ] {
        assert_holds(open(table, &["rain"]), &[2], &[1.5, 4.0]);
    }
    assert_holds(open("x,y\n1,5\n2,6\nTOTAL,11", &[]), &[2, 2], &[1.0, 5.0, 2.0, 6.0]);
    // The name and the sum are both needed, since Total is also a company and 3 is also a count.
    assert_holds(open("firm,wells\nEni,1\nBP,2\nTotal,7", &["wells"]), &[3], &[1.0, 2.0, 7.0]);
    assert_holds(open("id,who,x,y\n1,men,5,6\n2,women,7,8\n3,all,6,7", &["x"]), &[3], &[5.0, 7.0, 6.0]);
    assert_holds(open("firm,wells\nEni,1\nBP,2\nOMV,3", &["wells"]), &[3], &[1.0, 2.0, 3.0]);
}

#[test]
fn missing_values_keep_their_places() {
    let filled = |text: &'static str| {
        let selection = Selection { fill: Some(9.0), ..Selection::default() };
        kinora_data::open("a", Input::Bytes(text.as_bytes().into()), Digest::default(), &selection)
    };
    assert_holds(filled("v\n1.5\n\"\"\n2.5\n"), &[3], &[1.5, 9.0, 2.5]);
    assert_holds(filled("1,\n2,\n3,4\n"), &[3, 2], &[1.0, 9.0, 2.0, 9.0, 3.0, 4.0]);
    let dates = open(npy("'<M8[D]'", false, "(1,)", &i64::MIN.to_le_bytes()), &[]).unwrap();
    assert_says(dates.map_finite(|number| number), "has NaN at [0]");
}

#[test]
fn floats_up_to_255_are_the_colours_of_bytes() {
    let colours = |numbers: Vec<f32>| Array::new(&[1, 3], numbers).unwrap().colours(Some(Gamma::Srgb)).unwrap().0;
    assert_eq!(colours(vec![255.0, 127.5, 0.0]), colours(vec![1.0, 0.5, 0.0]));
}

#[test]
fn faults_name_the_array_and_the_place() {
    assert_says(open("x,y\n1,2\n3\n4,5\n", &["y"]), "`a` is ragged: line 3 has 1 cells, and not 2");
    assert_says(open("x,y\n1,2\n3,\n", &["y"]), "column `y` of `a` has NaN or an empty cell in line 3");
    assert_says(open("x,y\n1,2\n3,4 m\n", &["y"]), "`4 m`, which is no number, in line 3");
    assert_says(open("x,y\n1,2\n", &["z"]), "has no column \"z\"; it has \"x\", \"y\"");
    assert_says(open(npy("'|O'", false, "(2,)", b"\x80\x04"), &[]), "pickled Python objects, which are never loaded");
    assert_says(open(npy("'<f8'", false, "(99999999999, 3)", &[0; 8]), &[]), "cut short");
    let path = Array::new(&[2, 1, 3], vec![0.0, 0.0, 0.0, 0.0, f64::NAN, 0.0]).unwrap().named("pos");
    assert_says(path.at_step(1.0, &[]).unwrap().points(), "`pos` has NaN at [0][1] in step 1");
    assert_says(path.points(), "`pos` has the shape (2, 1, 3), but points need (N, 3) or (N, 2); if its first axis");
    let long = Array::new(&[300_000], [vec![0.0; 299_999], vec![f32::NAN]].concat()).unwrap();
    assert_says(long.map_finite(|number| number), "the array has NaN at [299999]");
    assert!(path.at_step(0.0, &[]).unwrap().points().is_ok());
}

#[test]
fn points_far_from_the_origin_keep_their_detail() {
    let (origin, points) = Array::new(&[2, 2], vec![5e6, 4e5, 5e6 + 0.01, 4e5 + 9.0]).unwrap().points().unwrap();
    assert!((origin.x + f64::from(points[1].x) - 5_000_000.01).abs() < 1e-6);
}

#[test]
fn colour_maps_have_their_published_colours() {
    for (name, place, expected) in [
        ("viridis", 0.0, [68, 1, 84]),
        ("Viridis_r", -1.0, [253, 231, 37]),
        ("coolwarm", 0.5, [221, 221, 221]),
        ("PuOr", 0.0, [127, 59, 8]),
        ("grey", 0.2, [51, 51, 51]),
    ] {
        let found = Colormap::named(name).unwrap().srgb(place).map(|part| (part * 255.0).round() as u8);
        assert!(found.iter().zip(expected).all(|(found, expected)| found.abs_diff(expected) <= 1), "{name}: {found:?}");
    }
}

#[test]
fn mutated_files_cause_no_panic() {
    let plain = npy("[('x', '<f4', (2,)), ('y', '<U1')]", true, "(2, 1)", &[1; 24]);
    let samples = [deflated_npz("x.npy", &npy("'>i2'", false, "(2, 3)", &[1; 12])), plain, "x;y\n1,5;\"é\"\n".into()];
    kinora_fuzz::run(2000, |random| {
        let file = kinora_fuzz::damage(random, &samples, &["#", "\"", "0", "'|V0'", "sep="]);
        for array in [&[][..], &["x"], &["y"]].into_iter().filter_map(|names| open(&file, names).ok()) {
            _ = (array.points(), array.range(), array.at_step(0.5, &[1.0]).and_then(|step| step.to_f64s()));
            _ = array.is_text().then(|| array.to_strings());
        }
    });
}
