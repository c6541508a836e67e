import { test } from 'vitest';
import { checkCalls } from '../../testing/check-calls.js';

test('extensions, implicit classes, companions, operators and case classes', () =>
  checkCalls(`
    // file: Rope.scala
    package rig
    case class Rope(knot: Knot) {
      def /*def:join*/+(other: Rope): Rope = this
      def /*def:length*/length = 1
      def /*def:cut*/cut(at: Int)(keep: Knot => Unit): Rope = this
    }
    object Rope { def /*def:apply*/apply(metres: Int): Rope = ??? }
    class Knot { def /*def:tie*/tie(): Knot = this }
    extension (r: Rope)
      def /*def:coiled*/coiled(turns: Int): Int = r./*call:length*/length / turns
    extension (k: Knot)
      def /*def:decoy*/coiled(turns: Int): Int = 0
    object syntax { implicit class Rich(k: Knot) { def /*def:loose*/loosen() = k } }
    // file: Deck.scala
    package rig
    import rig.syntax._
    def stow(r: Rope, all: List[Rope], maybe: Option[Rope]) = {
      (r /*call:join*/+ /*call:apply*/Rope(3))./*call:coiled*/coiled(4)
      r./*call:cut*/cut(1)(_./*call:tie*/tie()).knot./*call:loose*/loosen()
      all.map(_.knot).foreach { knot => knot./*call:tie*/tie./*call:tie*/tie() }
      for (rope <- maybe) yield rope./*call:length*/length
      maybe match { case Some(Rope(knot)) => knot./*call:tie*/tie() }
    }
  `));

test('the last trait wins, and a self type lends its members', () =>
  checkCalls(`
    // file: Mix.scala
    trait Base { def /*def:base*/log(): Unit = () }
    trait Loud extends Base { override def /*def:loud*/log(): Unit = super./*call:base*/log() }
    trait Store
      extends Base
    {
      def /*def:save*/save(): Unit
    }
    trait Saver { self: Store => def run() = /*call:save*/save() }
    class App extends Base with Loud { def go() = { later(); def later() = /*call:loud*/log() } }
  `));
