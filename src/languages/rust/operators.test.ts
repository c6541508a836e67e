import { test } from 'vitest';
import { checkCalls } from '../../testing/check-calls.js';

test('operators, indexing, loops and conversions run the methods of their traits', () =>
  checkCalls(`
    // file: Cargo.toml
    [package]
    name = "mint"
    // file: src/lib.rs
    pub struct Coin;
    pub struct Purse;
    impl std::ops::Add for Coin { type Output = Coin; fn /*def:add*/add(self, other: Coin) -> Coin { self } }
    impl Purse { fn /*def:decoy*/add(&self, coin: Coin) {} }
    impl std::ops::Index<usize> for Purse { type Output = Coin; fn /*def:at*/index(&self, at: usize) -> &Coin { &Coin } }
    impl Iterator for Purse { type Item = Coin; fn /*def:next*/next(&mut self) -> Option<Coin> { None } }
    impl From<Coin> for Purse { fn /*def:from*/from(coin: Coin) -> Self { Purse } }
    pub enum Either<A> { Left(A) }
    type Change = Either<Coin>;
    impl Change { fn /*def:count*/count(&self) { self./*call:count*/count() } }
    trait Milled { fn mill_edge(&self) -> Coin; }
    impl Milled for metal::Bar { fn /*def:mill*/mill_edge(&self) -> Coin { Coin } }
    async fn serve(State(bar): State<tokio::Mutex<Coin>>, other: metal::Bar) {
        let sum = *bar.lock().await /*call:add*/+ other./*call:mill*/mill_edge();
    }
    proptest! {
        #[test]
        fn sums(n in 0..9usize) {
            Coin /*call:add*/+ Coin;
        }
    }
    fn run(coin: Coin, n: usize) {
        let purse: Purse = coin.into/*call:from*/();
        let sum = purse/*call:at*/[n + 1] /*call:add*/+ coin;
        for each /*call:next*/in purse {}
    }
  `));
