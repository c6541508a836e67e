import { expect, test } from 'vitest';
import { checkCalls } from '../../testing/check-calls.js';
import { Extractor } from '../extractor.js';

test('extensions are found by their receiver and scope, after members', () =>
  checkCalls(`
    // file: cart/Cart.kt
    package cart
    open class Cart {
      fun /*def:member*/add(item: Int) {}
    }
    class Till
    fun Till./*def:default*/default(): Till = /*call:default*/default()
    fun Cart./*def:ext*/add(name: String) { /*call:member*/add(1); /*call:total*/total() }
    fun Cart./*def:total*/total() = 1
    fun Till./*def:decoy*/total() = 2
    val Cart./*def:empty*/isEmpty: Boolean get() = true
    fun <T> List<T>./*def:second*/second(): T = this[1]
    // file: other/Other.kt
    package other
    fun cart.Cart./*def:hidden*/total() = 3
    // file: Main.kt
    import cart.*
    class Main {
      private fun Cart./*def:own*/audit() {}
      fun run(cart: Cart?, all: List<Cart>) {
        cart?./*call:member*/add(1)
        cart!!./*call:ext*/add("a")
        all./*call:second*/second()./*call:total*/total()
        if (!cart./*call:empty*/isEmpty) cart./*call:own*/audit()
      }
    }
  `));

test('lambdas take their parameters and their receiver from the callee', () =>
  checkCalls(`
    // file: Html.kt
    class Body {
      fun /*def:text*/text() {}
    }
    class Page {
      fun /*def:body*/body(id: String = "", fill: Body.() -> Unit) = Body().fill()
      fun /*def:decoy*/text() {}
    }
    fun page(fill: Page.() -> Unit) = Page().apply(fill)
    fun run(bodies: Map<String, Body>, all: List<Body>) {
      page { /*call:body*/body { /*call:text*/text() } }
      Body().apply { /*call:text*/text() }.also { it./*call:text*/text() }.let { b -> b./*call:text*/text() }
      with(Body()) { this./*call:text*/text() }
      all.filter { true }.map { it }.forEach { it./*call:text*/text() }
      for ((_, body) in bodies) body./*call:text*/text()
      bodies.values.first()./*call:text*/text()
      val late by lazy { Body() }
      late./*call:text*/text()
      all.forEach(Body::/*maybe:text*/text)
      inject<Body>()./*call:text*/text()
    }
  `));

test('operators, invoke and delegates run their methods', () =>
  checkCalls(`
    // file: Coin.kt
    class Coin {
      operator fun /*def:plus*/plus(other: Coin) = this
      operator fun /*def:get*/get(at: Int) = this
      operator fun /*def:set*/set(at: Int, coin: Coin) {}
      operator fun /*def:invoke*/invoke() = this
      operator fun /*def:contains*/contains(at: Int) = true
      operator fun /*def:compare*/compareTo(other: Coin) = 0
      infix fun /*def:swap*/swap(other: Coin) {}
    }
    class Purse(private val coin: Coin) {
      fun run(n: Int) {
        (coin /*call:plus*/+ coin)/*call:get*/[n + 1] /*call:swap*/swap coin
        coin/*call:set*/[0] = coin/*call:invoke*/()
        if (1 /*call:contains*/in coin && coin /*call:compare*/> coin) {}
      }
    }
  `));

test('constructors of each form, companions, named arguments and smart casts', () =>
  checkCalls(`
    // file: Shape.kt
    sealed class /*def:shape*/Shape(val id: Int) {
      /*def:second*/constructor(name: String) : /*call:shape*/this(1)
    }
    data class /*def:box*/Box(val inner: Dot) : /*call:shape,second*/Shape("box") {
      companion object {
        fun /*def:make*/make() = /*call:box*/Box(Dot)
      }
      fun /*def:wide*/grow(wide: Int = 0) {}
      fun /*def:tall*/grow(tall: Int = 0, deep: Int = 0) {}
    }
    object Dot { fun /*def:blink*/blink() {} }
    fun run(shape: Shape) {
      val (dot) = Box./*call:make*/make().copy()
      dot./*call:blink*/blink()
      when (shape) { is Box -> shape./*call:tall*/grow(tall = 1) }
      if (shape !is Box) return
      shape./*call:wide*/grow(wide = 1)
    }
  `));

test("Kotlin and Java see each other's properties and top-level functions", () =>
  checkCalls(`
    // file: Wheel.java
    package bike;
    public class Wheel {
      private Frame frame;
      public Frame /*def:getter*/getFrame() { return frame; }
      void /*def:spin*/spin() { frame.getFront()./*call:spin*/spin(); FrameKt./*call:weld*/weld(); }
    }
    // file: Frame.kt
    package bike
    class Frame(val front: Wheel)
    fun /*def:weld*/weld() = Wheel()./*call:getter*/frame.front./*call:spin*/spin()
  `));

test('an extension is found under the name that the outline gives it', async () => {
  const { graph } = await checkCalls('// file: a.kt\nclass Cart\nfun Cart.total() = 1\nfun total() = 2\n');
  expect(graph.definitions('Cart.total').map(({ line }) => line)).toEqual([2]);
});

test.each([
  [
    'class Thimble { val size = 4 }\ninterface Sewable { fun stitch(): Int }\nobject Spool { const val TURNS = 9 }\nfun last() = 1',
    'Thimble size Sewable stitch Spool TURNS last',
  ],
  ['@Preview(a = 1)\n@Composable\nprivate fun Card() { go() }\n', 'Card'],
  [
    'class A {\n  class Builder\n  internal constructor(val a: Int) {\n    fun build() {}\n  }\n}\n',
    'A Builder a build',
  ],
  [
    '@A\n@B("a", b = [C.D])\n@E("f")\n@G(h = I.J)\nclass Files {\n  @K($$"${a:#{null}}")\n  val fs = 1\n}\n',
    'Files fs',
  ],
  ['@A("b")\nclass Bare\n', 'Bare'],
  ['class Pile(val all: Store) : Store by all {\n  val top by lazy { 1 }\n}\n', 'Pile all top'],
  ['context(log: Logger)\nfun audit() {}\n', 'audit'],
])('what the grammar misreads is outlined: %s', async (text, names) => {
  const { facts } = await new Extractor().extract('a.kt', text);
  expect([facts.gap, facts.symbols.map(({ name }) => name).join(' ')]).toEqual([undefined, names]);
});
