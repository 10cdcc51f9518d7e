//! The `kinora` program.

use kinora::cli::{self, Launch};

#[global_allocator]
static ALLOCATOR: kinora::allocator::Recycler = kinora::allocator::Recycler;

fn main() -> std::io::Result<()> {
    kinora::allocator::start_with_small_pages();
    std::process::exit(cli::run(Launch { arguments: std::env::args_os().collect(), command: None })?)
}
