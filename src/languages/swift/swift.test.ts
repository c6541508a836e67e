import { test } from 'vitest';
import { checkCalls } from '../../testing/check-calls.js';

test('Swift follows extensions, and tells overloads apart by their labels', () =>
  checkCalls(`
    // file: Cart.swift
    class Cart {
      func /*def:item*/add(item: Int) {}
    }
    class Decoy {
      func /*def:decoy*/clear() {}
    }
    // file: More.swift
    extension Cart {
      func /*def:clear*/clear() {}
    }
    class Till {
      func /*def:name*/ring(name: Int) {}
      func /*def:code*/ring(code: Int) {}
      func run(cart: Cart) {
        cart./*call:item*/add(item: 1)
        cart./*call:clear*/clear()
        /*call:code*/ring(code: 1)
      }
    }
  `));

test('wrappers, optional bindings, closures and patterns give their types', () =>
  checkCalls(`
    // file: Larder.swift
    @Observable final class Larder {
      func /*def:restock*/restock() -> Int { 1 }
      static func load(done: (Larder) -> Void) async throws -> Larder? { nil }
    }
    class Decoy { func /*def:decoy*/restock() -> Int { 1 } }
    enum Event { case opened(Larder), closed }
    struct Shelf: View {
      @Environment(Larder.self) private var larder
      var body: some View { Button("Fill") { larder./*call:restock*/restock() } }
      func run(all: [Larder], named: [String: Larder], event: Event) async throws {
        if let found = try await Larder.load(done: { $0./*call:restock*/restock() }) {
          let sum = 1 + found./*call:restock*/restock()
        }
        guard let one = named["a"] else { return }
        one./*call:restock*/restock()
        all.filter { _ in true }.forEach { one in one./*call:restock*/restock() }
        all.first?./*call:restock*/restock()
        switch event {
        case .opened(let larder): larder./*call:restock*/restock()
        case .closed: break
        }
      }
    }
  `));

test('initialisers, implicit members, operators, subscripts and protocol extensions', () =>
  checkCalls(`
    // file: Coin.swift
    protocol Shiny {}
    extension Shiny { func /*def:polish*/polish() {} }
    struct /*def:coin*/Coin {
      /*def:pence*/init(pence: Int) {}
      static func /*def:gold*/gold() -> Coin { /*call:coin,pence*/Coin(pence: 9) }
      static func /*def:plus*/+ (a: Coin, b: Coin) -> Coin { a }
      /*def:at*/subscript(side: Int) -> Coin { self }
      var /*def:worth*/worth: Int { 1 }
    }
    extension Coin: Shiny {
      /*def:pounds*/init(pounds: Int) { self./*call:coin,pence*/init(pence: pounds * 100) }
    }
    extension View { func /*def:gild*/gilded() -> some View { self } }
    // file: Main.swift
    func spend(_ coin: Coin, times: Int = 1, then: (() -> Void)? = nil) {}
    func run(coin: Coin) {
      spend(./*call:gold*/gold()) {}
      spend(./*call:coin,pounds*/init(pounds: 1))
      (coin /*call:plus*/+ coin)./*call:polish*/polish()
      print(coin/*call:at*/[0]./*call:worth*/worth)
      Text("a").padding()./*call:gild*/gilded()
    }
  `));
