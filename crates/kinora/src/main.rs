//! The `kinora` program.

mod cli;

#[global_allocator]
static ALLOCATOR: kinora::allocator::Recycler = kinora::allocator::Recycler;

fn main() -> std::io::Result<()> {
    kinora::allocator::start_with_small_pages();
    std::process::exit(cli::run()?)
}
