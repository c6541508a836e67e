import { test } from 'vitest';
import { checkCalls } from '../../testing/check-calls.js';

test('names come from namespaces and from global, static and alias usings', () =>
  checkCalls(`
    // file: Disk.cs
    namespace Shop.Disk;
    public class Store { public static void /*def:save*/Save() {} public static void /*def:wipe*/Wipe() {} }
    // file: Cloud.cs
    namespace Shop.Cloud { public class Store { public static void /*def:upload*/Save() {} } }
    // file: Usings.cs
    global using Shop.Disk;
    // file: Main.cs
    using static Shop.Disk.Store;
    using Remote = Shop.Cloud.Store;
    namespace App;
    class Main { void Run() { Store./*call:save*/Save(); Remote./*call:upload*/Save(); /*call:wipe*/Wipe(); } }
  `));

test('partial classes, properties, primary constructors and await carry types', () =>
  checkCalls(`
    // file: A.cs
    class Item { public void /*def:sell*/Sell() {} }
    class Decoy { public void /*def:decoy*/Sell() {} }
    partial class Cart(Item first) {
      public partial class Line { }
      public Item Item { get; }
      Task<List<Item>> LoadAsync() => null;
      void Start() => first./*call:sell*/Sell();
    }
    // file: B.cs
    partial class Cart {
      public partial class Line { public void /*def:print*/Print() {} }
      async Task Run(Line line, Dictionary<string, Item> stock) {
        Item?./*call:sell*/Sell();
        line./*call:print*/Print();
        foreach (var each in await LoadAsync().ConfigureAwait(false)) each./*call:sell*/Sell();
        if (stock.TryGetValue("a", out var found)) found./*call:sell*/Sell();
        /*call:local*/Later();
        void /*def:local*/Later() {}
      }
    }
  `));

test('an extension method needs its namespace, and yields to a method that suits', () =>
  checkCalls(`
    // file: Extensions.cs
    namespace Data { static class Queries {
      public static void /*def:plain*/Query(this IDbConnection db, string sql) {}
      public static T /*def:typed*/Query<T>(this IDbConnection db, string sql) => default;
      public static void /*def:named*/Sell(this Item item, string to) {}
    } }
    namespace Other { static class Decoys { public static void /*def:decoy*/Query(this IDbConnection db, string sql) {} } }
    // file: Main.cs
    using Data;
    class Item { public void /*def:own*/Sell() {} }
    class Reader : DbDataReader { protected override void /*def:dispose*/Dispose(bool disposing) {} }
    class Main { void Run(DbConnection db, Reader reader, dynamic other) {
      reader./*call:external*/Dispose();
      other./*maybe:named*/Sell("b");
      db./*call:plain*/Query("a");
      var item = db./*call:typed*/Query<Item>("a");
      item./*call:own*/Sell();
      item./*call:named*/Sell("b");
    } }
  `));

test('types that differ only in type parameters keep their own members', () =>
  checkCalls(`
    // file: Box.cs
    class /*def:BoxOfT*/Box<T> : Box {
      public /*def:typed*/Box(int size) : /*call:Box,plain*/base(size) {}
      public new void /*def:openTyped*/Open() {}
      public static void /*def:makeTyped*/Make() {}
    }
    class /*def:Box*/Box {
      public /*def:plain*/Box(int size) {}
      public void /*def:open*/Open() {}
      public void /*def:close*/Close() {}
      public static void /*def:make*/Make() {}
    }
    // file: Main.cs
    class Crate : Box<int> { Crate() : /*call:BoxOfT,typed*/base(1) {} }
    class Main { void Run() {
      new /*call:Box,plain*/Box(1)./*call:open*/Open();
      var box = new /*call:BoxOfT,typed*/Box<int>(1);
      box./*call:openTyped*/Open();
      box./*call:close*/Close();
      Box./*call:make*/Make();
      Box<int>./*call:makeTyped*/Make();
    } }
  `));
