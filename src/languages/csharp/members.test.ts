import { test } from 'vitest';
import { checkCalls } from '../../testing/check-calls.js';

test('extension blocks, operators, indexers and deconstruction', () =>
  checkCalls(`
    // file: Kite.cs
    namespace Sky;
    public class Kite {
      public static Kite /*def:plus*/operator +(Kite a, Kite b) => a;
      public static Kite /*def:times*/operator *(int by, Kite b) => b;
      public Kite /*def:at*/this[int at] => this;
      public void /*def:fly*/Fly() {}
    }
    public record Pair(int Id, Kite Kite);
    // file: Extras.cs
    namespace Sky;
    public static class Extras {
      extension(Kite kite) {
        public int /*def:double*/DoubleTail() { kite./*call:fly*/Fly(); return 2; }
        public Kite /*def:twin*/Twin => kite;
        public static Kite /*def:make*/Make() => null;
      }
      extension(Pair pair) { public int /*def:decoy*/DoubleTail() => 0; }
    }
    // file: Meadow.cs
    namespace Sky;
    public class /*def:line*/Line {}
    public class Meadow {
      Line held;
      void Tie() { held = /*call:line*/new(); }
      public int Launch(Kite k, Pair pair, int n) {
        var (id, other) = pair;
        k /*call:plus*/+= (2 /*call:times*/* other)/*call:at*/[n + n];
        Kite./*call:make*/Make()./*call:twin*/Twin./*call:fly*/Fly();
        return k./*call:double*/DoubleTail();
      }
    }
  `));
