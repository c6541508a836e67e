import { describe, expect, test } from 'vitest';
import { checkCalls } from '../../testing/check-calls.js';

describe('C', () => {
  test('a call reaches the body behind a prototype, and a static function only from its own file', async () => {
    const { graph } = await checkCalls(`
      // file: include/net/io.h
      int flush(int fd);
      static inline int /*def:inline*/ready(void) { return 1; }
      // file: src/io.c
      #include "net/io.h"
      int /*def:extern*/flush(int fd) { return /*call:inline*/ready(); }
      // file: src/main.c
      #include <net/io.h>
      int main(void) { /*call:external*/printf("x"); return /*call:extern*/flush(1); }
      // file: src/log.c
      static int flush(int fd);
      void stop(void) { /*call:static*/flush(2); }
      static int /*def:static*/flush(int fd) { return 0; }
      static int /*def:decoy*/printf(const char *text) { return 0; }
    `);
    const importers = graph.imports.importers(graph.project.file('include/net/io.h'));
    expect(importers.map(({ path }) => path)).toEqual(['src/io.c', 'src/main.c']);
  });

  test('a macro is called only where its header is included, and its body makes calls', () =>
    checkCalls(`
      // file: a/util.h
      void fail(void);
      #define /*def:a*/CHECK(test) \\
        do { if (!test()) /*call:fail*/fail(); } while (0) /* fail() */
      // file: b/util.h
      #define /*def:b*/CHECK(test) 0
      // file: a/all.h
      #include "util.h"
      // file: main.c
      #include "a/all.h"
      void /*def:fail*/fail(void) {}
      int /*def:test*/test(void) { return 0; }
      int main(void) { /*call:a*/CHECK(1); }
    `));

  test('a call through a pointer names the field, and what is stored there is possibly called', () =>
    checkCalls(`
      // file: file.c
      typedef struct ops { int (*/*def:field*/read)(int); } ops;
      struct other { int (*/*def:other*/read)(int); };
      struct file { const ops *ops; };
      static int /*def:disk*/disk_read(int n) { return n; }
      static const ops disk = { .read = /*maybe:disk*/disk_read };
      int load(struct file *file, int (*disk_read)(int)) {
        struct file *same = file;
        disk_read(1);
        return same->ops->/*call:field*/read(1) + (*file[0].ops->/*call:field*/read)(2);
      }
    `));

  test('the Linux build is assumed, and other platforms are possible', () =>
    checkCalls(`
      // file: os.h
      void nap(void);
      #if defined(_WIN32) && !defined(__CYGWIN__)
      #define /*def:rename*/unlink _unlink
      static void /*def:wide*/say(void) {}
      #else
      static void /*def:plain*/say(void) {}
      #endif
      // file: unix/nap.c
      void /*def:unix*/nap(void) {}
      // file: win/nap.c
      void /*def:win*/nap(void) {}
      // file: win/loop.c
      #include "../os.h"
      void loop(void) { /*call:win*/nap(); }
      // file: main.c
      #include "os.h"
      int main(void) {
        /*call:unix*//*maybe:win*/nap();
        /*call:plain*//*maybe:wide*/say();
        /*call:?*//*maybe:rename*/unlink("x");
      }
    `));
});

describe('C++', () => {
  test('methods are found out of line, through namespaces, and with their default arguments', () =>
    checkCalls(`
      // file: cart.h
      namespace shop::model {
      class Cart {
       public:
        explicit Cart(int size = 0);
        static Cart *Open();
        int Total(bool net = true) const;
        struct Line;
      };
      void Reset();
      }
      // file: cart.cc
      #include "cart.h"
      namespace shop { namespace model {
      Cart::Cart(int size) {}
      Cart *Cart::/*def:open*/Open() { return new Cart(1); }
      int Cart::/*def:total*/Total(bool net) const { return 0; }
      struct Cart::Line { void Add() { /*call:open*/Open(); } };
      } }
      void shop::model::/*def:reset*/Reset() { Cart::/*call:open*/Open(); }
      // file: main.cc
      #include "cart.h"
      void /*def:global*/Reset() {}
      namespace m = shop::model;
      int main() {
        m::/*call:reset*/Reset();
        ::/*call:global*/Reset();
        using namespace shop::model;
        auto *cart = Cart::/*call:open*/Open();
        return cart->/*call:total*/Total();
      }
    `));

  test('overloads are chosen by their arguments, and left open when those do not decide', () =>
    checkCalls(`
      // file: put.cc
      struct Key {};
      struct Slice { Slice(const char *text); };
      void /*def:key*/Put(const Key &key) {}
      void /*def:slice*/Put(Slice slice) {}
      void /*def:two*/Put(int a, int b) {}
      template <typename T> void All(Key key, T any) {
        /*call:key*/Put(key);
        /*call:slice*/Put("x");
        /*call:two*/Put(1, 2);
        /*call:?*//*maybe:key,slice*/Put(any);
      }
    `));

  test('receivers are typed through smart pointers, containers, templates and auto', () =>
    checkCalls(`
      // file: jobs.cc
      #include <memory>
      struct Job { void /*def:reset*/reset() {} };
      struct Other { void /*def:other*/reset() {} };
      template <class T> class Ref { public: T *operator->() const; T &Get(); };
      class Pool {
        std::unique_ptr<Job> job_;
        std::map<int, std::vector<Job *>> waiting_;
        void Run(Ref<Job> ref, std::unique_ptr<Job> *out, void *raw) {
          job_->/*call:reset*/reset();
          job_./*call:external*/reset();
          out->/*call:external*/reset();
          for (auto &[id, jobs] : waiting_) jobs[0]->/*call:reset*/reset();
          waiting_.find(1)->second.front()->/*call:reset*/reset();
          ref->/*call:reset*/reset();
          ref.Get()./*call:reset*/reset();
          static_cast<Other *>(raw)->/*call:other*/reset();
          std::make_shared<Job>()->/*call:reset*/reset();
          undeclared_->/*call:?*//*maybe:reset,other*/reset();
        }
      };
    `));

  test('a virtual call is its declared method, and a fixture is in scope in its tests', () =>
    checkCalls(`
      // file: env.cc
      class Env { public: virtual void /*def:base*/Sync() = 0; };
      class Disk : public Env { public: void /*def:disk*/Sync() override {} };
      class DiskTest : public testing::Test { protected: Disk disk_; Env *env_; void /*def:own*/Sync() {} };
      TEST_F(DiskTest, Sync) {
        env_->/*call:base*//*maybe:disk*/Sync();
        disk_./*call:disk*/Sync();
        /*call:own*/Sync();
      }
    `));

  test('each way to write a construction calls the class, but a field initializer does not', () =>
    checkCalls(`
      // file: lock.cc
      struct /*def:lock*/Lock { Lock(int fd) {} };
      struct Guard : Lock {
        int /*def:field*/fd;
        Guard(int fd) : /*call:lock*/Lock(fd), /*ref:field*/fd(fd) {}
      };
      int /*def:next*/next();
      void Run(int fd) {
        /*call:lock*/Lock a(fd);
        /*call:lock*/Lock b{1};
        /*call:lock*/Lock c(/*call:next*/next());
        new /*call:lock*/Lock(2);
        std::make_unique</*call:lock*/Lock>(3);
      }
    `));

  test('specializations are rivals of the primary template, and adding one to std hides nothing of it', () =>
    checkCalls(`
      // file: show.h
      template <class T> struct Show { void /*def:any*/Print() {} };
      template <> struct Show<int> : Show<long> { void /*def:int*/Print() {} };
      struct Key { void /*def:mix*/Mix() {} };
      namespace std { template <> struct hash<Key> {}; }
      void All(Show<int> show, std::vector<Key> keys) {
        show./*call:?*//*maybe:any,int*/Print();
        keys[0]./*call:mix*/Mix();
      }
    `));

  test('a namespace that a macro opens holds what follows the macro', () =>
    checkCalls(`
      // file: kit.h
      #define KIT_BEGIN_NAMESPACE namespace kit {
      KIT_BEGIN_NAMESPACE
      template <typename T> void /*def:print*/print(T value) {}
      // file: main.cc
      #include "kit.h"
      int main() { kit::/*call:print*/print(1); boost::/*call:external*/print(1); }
    `));
});
