import { test } from 'vitest';
import { checkCalls } from '../../../testing/check-calls.js';

test('Elixir follows aliases, imports and pipes', () =>
  checkCalls(`
    // file: store.ex
    defmodule Shop.Disk do
      def /*def:save*/save(1), do: 1
      def save(a), do: a
      def /*def:wipe*/wipe(a), do: a
    end
    defmodule Disk do
      def /*def:decoy*/save(a), do: a
    end
    // file: main.ex
    defmodule Main do
      alias Shop.Disk
      import Shop.Disk
      def run(a), do: a |> Disk./*call:save*/save() |> /*call:wipe*/wipe
    end
  `));

test('Lua follows what a required file returns', () =>
  checkCalls(`
    // file: lua/shop/disk.lua
    local M = {}
    function M./*def:save*/save() end
    function M:flush() self./*call:save*/save() end
    return M
    // file: lua/shop/cloud.lua
    local M = {}
    function M./*def:decoy*/save() end
    return M
    // file: main.lua
    local disk = require("shop.disk")
    disk./*call:save*/save()
    setmetatable({}, { __index = disk })./*call:?*//*maybe:save,decoy*/save()
  `));

test('Bash prefers a sourced function, then the only one of its name', () =>
  checkCalls(`
    // file: lib/disk.sh
    /*def:save*/save() { :; }
    // file: lib/cloud.sh
    /*def:decoy*/save() { :; }
    /*def:upload*/upload() { :; }
    // file: main.sh
    source "$ROOT/lib/disk.sh"
    /*call:save*/save a
    echo "$(/*call:upload*/upload)"
  `));

test('Haskell follows import lists and qualifiers, and a parameter hides a function', () =>
  checkCalls(`
    // file: src/Shop/Disk.hs
    module Shop.Disk where
    /*def:save*/save :: Int -> Int
    save a = a
    // file: src/Shop/Cloud.hs
    module Shop.Cloud where
    /*def:upload*/save a = a
    // file: src/Main.hs
    import Shop.Disk (save)
    import qualified Shop.Cloud as C
    run a = /*call:save*/save (C./*call:upload*/save a)
    other save = save 1
  `));

test('Zig follows imports, files as structs and written types', () =>
  checkCalls(`
    // file: Store.zig
    const Store = @This();
    pub fn init() Store { return .{}; }
    pub fn /*def:save*/save(self: *Store) void { _ = self; }
    // file: main.zig
    const Store = @import("Store.zig");
    const Decoy = struct { fn /*def:decoy*/save() void {} };
    fn run(given: *Store) void {
        given./*call:save*/save();
        var made = Store.init();
        made./*call:save*/save();
    }
  `));
