import { test } from 'vitest';
import { checkCalls } from '../../testing/check-calls.js';

test('operators run members or free functions, and pointers run neither', () =>
  checkCalls(`
    // file: coin.cpp
    struct Coin {
      Coin /*def:times*/operator*(int k) const { return *this; }
      Coin /*def:negate*/operator-() const { return *this; }
      Coin& /*def:add*/operator+=(const Coin& other) { return *this; }
      int /*def:at*/operator[](int side) { return 1; }
      int /*def:flip*/operator()() { return 1; }
      void /*def:spend*/spend() {}
    };
    bool /*def:same*/operator==(const Coin& a, const Coin& b) { return true; }
    std::ostream& /*def:print*/operator<<(std::ostream& out, const Coin& c) { return out; }
    void run(Coin c, Coin* p, Coin* q, int n) {
      (c /*call:times*/* (n * 3))./*call:spend*/spend();
      c /*call:add*/+= /*call:negate*/-c;
      if (c /*call:same*/== p[0] && p == q) std::cout << n /*call:print*/<< c;
      n = c/*call:at*/[0] + c/*call:flip*/();
    }
  `));

test('a member that is defined outside its class is found by its whole name', () =>
  checkCalls(`
    // file: pump.h
    namespace well {
    class Pump {
     public:
      struct Flow { int litres; };
      static Flow Prime(const Flow& f);
    };
    }
    // file: pump.cpp
    #include "pump.h"
    namespace well {
    Pump::Flow Pump::/*def:prime*/Prime(const Flow& f) { return f; }
    }
    // file: main.cpp
    #include "pump.h"
    int draw() { return well::Pump::/*call:prime*/Prime({2}).litres; }
  `));
