import { test } from 'vitest';
import { checkCalls } from '../../testing/check-calls.js';

test('PHP follows namespaces, aliases and typed properties', () =>
  checkCalls(`
    // file: Disk.php
    <?php namespace Disk;
    class Store { function /*def:save*/save() {} }
    // file: Cloud.php
    <?php namespace Cloud;
    class Store { function /*def:decoy*/save() {} }
    // file: Main.php
    <?php namespace App;
    use Disk\\Store as Local;
    class Main {
      function __construct(private Local $store) {}
      function store() { $this->store->/*call:save*/save(); $other = new Local(); $other->/*call:save*/save(); }
    }
  `));

test('doc comments, assigned properties, traits, narrowing and late static binding', () =>
  checkCalls(`
    // file: Shop.php
    <?php
    class Item { function /*def:price*/price() {} }
    class Decoy { function /*def:decoy*/price() {} }
    trait Counts { function /*def:count*/count() {} }
    class Base { static function make(): static { return new static(); } }
    class Cart extends Base {
      use Counts { count as tally; }
      /** @var Item[] */
      private array $items;
      private $best;
      function __construct(Item $best) { $this->best = $best; }
      /** @return array<int, \\Item> */
      function all(): array { return $this->items; }
      function run($any) {
        foreach (Cart::make()->all() as $key => $item) $item->/*call:price*/price();
        $this->best?->/*call:price*/price();
        $this->items[0]->/*call:price*/price();
        $this->/*call:count*/tally();
        array_map(fn($each) => $each->/*call:price*/price(), $this->items);
        app(Item::class)->/*call:price*/price();
        if (!$any instanceof Item) return;
        $any->/*call:price*/price();
      }
    }
  `));

test('callables that are named in strings and arrays, and objects that are called', () =>
  checkCalls(`
    // file: Sort.php
    <?php
    function /*def:clean*/clean($text) {}
    class Sorter {
      function /*def:compare*/compare($a, $b) {}
      function /*def:invoke*/__invoke() {}
      function run(Sorter $other, array $all) {
        usort($all, [$this, '/*maybe:compare*/compare']);
        usort($all, 'Sorter::/*maybe:compare*/compare');
        usort($all, $this->/*maybe:compare*/compare(...));
        array_map('/*maybe:clean*/clean', ['clean']);
        $other/*call:invoke*/();
      }
    }
  `));

test("Laravel's scopes, relations and queries", () =>
  checkCalls(`
    // file: Book.php
    <?php namespace App;
    use Illuminate\\Database\\Eloquent\\Model;
    class Page extends Model { function /*def:turn*/turn() {} }
    class Book extends Model {
      function /*def:visible*/scopeVisible($query) {}
      function /*def:pages*/pages(): HasMany { return $this->hasMany(Page::class); }
    }
    function read() {
      $book = Book::query()->/*call:visible*/visible()->where('a', 1)->firstOrFail();
      foreach ($book->/*call:pages*/pages as $page) $page->/*call:turn*/turn();
      $book->/*call:pages*/pages()->first()->/*call:turn*/turn();
    }
  `));
