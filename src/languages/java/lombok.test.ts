import { test } from 'vitest';
import { checkCalls } from '../../testing/check-calls.js';

test("Lombok's accessors and builders, record patterns and constructor references", () =>
  checkCalls(`
    // file: Wheel.java
    package bike;
    public class /*def:wheel*/Wheel { public void /*def:inflate*/inflate() {} }
    class Ball { public void /*def:decoy*/inflate() {} }
    record Pair(Wheel left, Ball right) {}
    // file: Frame.java
    package bike;
    import lombok.*;
    @Getter @Builder
    public class Frame { @With private Wheel front; }
    // file: Mechanic.java
    package bike;
    public class Mechanic {
      void service(Frame frame, Object any, Context context) {
        frame.getFront()./*call:inflate*/inflate();
        Frame.builder().front(null).build().withFront(null).getFront()./*call:inflate*/inflate();
        if (any instanceof Pair(var left, var right)) left./*call:inflate*/inflate();
        context.getBean(Wheel.class)./*call:inflate*/inflate();
        Supplier<Wheel> make = /*maybe:wheel*/Wheel::new;
      }
    }
  `));
