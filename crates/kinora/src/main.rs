//! The `kinora` program.

mod allocator;
mod cli;

#[global_allocator]
static ALLOCATOR: allocator::Recycler = allocator::Recycler;

fn main() -> std::io::Result<()> {
    allocator::start_with_small_pages();
    if let Some(status) = cli::editor::run_if_asked() {
        std::process::exit(status);
    }
    let program = std::thread::Builder::new().stack_size(kinora_film::STACK_BYTES).spawn(cli::run)?;
    std::process::exit(program.join().unwrap_or(101))
}
