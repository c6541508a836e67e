import { expect, test } from 'vitest';
import { checkCalls } from '../../testing/check-calls.js';

test('paths follow mod, use, re-exports and globs', () =>
  checkCalls(`
    // file: src/lib.rs
    mod parse;
    mod store;
    #[path = "odd/place.rs"]
    mod moved;
    pub use parse::parse;
    use store::{self as db, disk::save as keep};
    fn run() {
        /*call:parse*/parse();
        crate::parse::/*call:helper*/helper();
        /*call:disk*/keep();
        db::/*call:disk*/save();
        moved::/*call:moved*/save();
        std::fs::/*call:external*/save();
    }
    mod tests {
        use super::*;
        fn check() { /*call:parse*/parse(); super::db::disk::/*call:disk*/save(); }
    }
    // file: src/parse.rs
    pub fn /*def:parse*/parse() {}
    pub fn /*def:helper*/helper() {}
    pub fn /*def:decoy*/save() {}
    // file: src/store.rs
    pub mod disk;
    pub use self::disk::*;
    // file: src/store/disk.rs
    pub fn /*def:disk*/save() { super::super::parse::/*call:helper*/helper(); }
    // file: src/odd/place.rs
    pub fn /*def:moved*/save() { crate::/*call:parse*/parse(); }
  `));

test('the crates of a workspace are found by their names, renamed or not', async () => {
  const { graph } = await checkCalls(`
    // file: core/Cargo.toml
    [package]
    name = "shop-core"
    // file: core/src/lib.rs
    pub fn /*def:total*/total() {}
    // file: app/Cargo.toml
    [package]
    name = "app"
    [dependencies]
    engine = { package = "shop-core", path = "../core" }
    // file: app/src/main.rs
    fn /*def:own*/total() {}
    fn main() { engine::/*call:total*/total(); shop_core::/*call:total*/total(); serde::/*call:external*/total(); }
  `);
  const importers = graph.imports.importers(graph.project.file('core/src/lib.rs'));
  expect(importers.map(({ path }) => path)).toEqual(['app/src/main.rs']);
});

test('a field, a method, a module and a macro may share a name', () =>
  checkCalls(`
    // file: lib.rs
    struct Inner;
    impl Inner { fn /*def:inner*/size(&self) {} }
    struct Outer { /*def:field*/size: Inner }
    macro_rules! /*def:macro*/size { () => {} }
    fn /*def:free*/size() {}
    impl Outer {
        fn /*def:outer*/size(&self) { self./*ref:field*/size./*call:inner*/size(); }
        fn new() -> Self { /*call:macro*/size!(); /*call:free*/size(); Self { size: Inner } }
        fn all() { Self::new()./*call:outer*/size(); }
    }
  `));

test('receivers are typed through pointers, options, results, patterns and closures', () =>
  checkCalls(`
    // file: lib.rs
    use std::{collections::HashMap, ops::Deref, sync::{Arc, Mutex}};
    struct Job;
    struct Other;
    struct Handle(Job);
    enum Step<T> { Run(T), Named { job: Job } }
    impl Job { fn /*def:run*/run(&self) {} }
    impl Other { fn /*def:other*/run(&self) {} }
    impl Deref for Handle { type Target = Job; fn deref(&self) -> &Self::Target { &self.0 } }
    async fn load() -> anyhow::Result<Option<Box<Job>>> { todo!() }
    async fn all(shared: Arc<Mutex<Job>>, jobs: HashMap<u8, Vec<Job>>, handle: Handle, step: Step<Job>) {
        if let Some(job) = load().await? { job./*call:run*/run(); }
        shared.clone().lock().unwrap()./*call:run*/run();
        for (_, list) in &jobs { list.iter().for_each(|job| job./*call:run*/run()); }
        handle./*call:run*/run();
        handle.0./*call:run*/run();
        match step { Step::Run(job) => job./*call:run*/run(), Step::Named { job } => job./*call:run*/run() }
        let handle = Other;
        handle./*call:other*/run();
    }
  `));

test('a call through a trait is its declared method, and possibly each implementation', () =>
  checkCalls(`
    // file: lib.rs
    trait Shape { fn /*def:declared*/area(&self); fn /*def:provided*/show(&self) {} }
    struct Square;
    struct Field;
    impl Shape for Square { fn /*def:square*/area(&self) {} }
    impl Field { fn /*def:field*/area(&self) {} }
    fn all<T>(a: &dyn Shape, b: T, square: Square) where T: Clone + Shape {
        a./*call:declared*//*maybe:square*/area();
        b./*call:declared*//*maybe:square*/area();
        square./*call:square*/area();
        square./*call:provided*/show();
    }
  `));

test('impls of one trait are told apart by their arguments, and do not capture the standard types', () =>
  checkCalls(`
    // file: lib.rs
    struct A;
    struct B;
    struct Error;
    impl From<A> for Error { fn /*def:a*/from(a: A) -> Self { Error } }
    impl From<B> for Error { fn /*def:b*/from(b: B) -> Self { Error } }
    impl From<Error> for String { fn /*def:text*/from(e: Error) -> Self { todo!() } }
    trait Shout { fn /*def:shout*/shout(&self) {} }
    impl Shout for other::Text {}
    fn all(b: B, text: other::Text) {
        Error::/*call:b*/from(b);
        String::/*call:external*/from("x");
        text./*maybe:shout*/shout();
    }
  `));

test('calls are found in the arguments and the bodies of macros', () =>
  checkCalls(`
    // file: src/lib.rs
    #[macro_use]
    mod macros;
    pub struct Cart;
    impl Cart { fn /*def:new*/new() -> Cart { Cart } fn /*def:total*/total(&self) -> u8 { 0 } }
    pub fn /*def:log*/log() {}
    fn all(carts: Vec<Cart>) {
        assert_eq!(Cart::/*call:new*/new()./*call:total*/total(), carts[0]./*call:total*/total(), "total()");
        println!("{}", carts.iter().map(|cart| cart./*call:total*/total()).count());
        /*call:case*/case!(first, |cart: &Cart| { let same = cart; same./*call:total*/total(); fn log() {} });
    }
    // file: src/macros.rs
    macro_rules! /*def:case*/case { ($name:ident, $body:expr) => { $crate::/*call:log*/log(); } }
  `));

test('items in a block are visible before their line and nowhere else', () =>
  checkCalls(`
    // file: lib.rs
    fn /*def:outer*/helper() {}
    fn first() { /*call:inner*/helper(); fn /*def:inner*/helper() {} }
    fn second() { /*call:outer*/helper(); let helper = || 1; helper(); }
  `));

test('of two builds of a method, the one for Linux is called and the other possibly', () =>
  checkCalls(`
    // file: lib.rs
    struct File;
    impl File {
        #[cfg(not(windows))]
        fn /*def:unix*/sync(&self) {}
        #[cfg(any(windows, target_os = "redox"))]
        fn /*def:windows*/sync(&self) {}
        fn close(&self) { self./*call:unix*//*maybe:windows*/sync(); }
    }
  `));
