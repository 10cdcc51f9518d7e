//! Sound files of every kind, and their mix.

#![cfg(test)]

mod encoded;
mod files;
mod mixing;
mod reading;
mod wav;
