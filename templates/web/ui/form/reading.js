/** A Reading is one pass over the form. It collects the faults, and where each path's slot is. */
export class Reading {
  /** faults holds {path, message}, as the server's do, or {slot, message} for a part that has no path. */
  faults = [];
  slots = new Map();

  fault(path, message) {
    this.faults.push({ path, message });
  }

  faultAt(slot, message) {
    this.faults.push({ slot, message });
  }

  /** Returns the slot that is nearest to a fault, if there is one, and the message to show there. */
  locate({ slot, path = "", message }) {
    if (slot) {
      return { slot, message };
    }
    let known = path;
    while (known !== "" && !this.slots.has(known)) {
      known = known.slice(0, Math.max(0, known.lastIndexOf("/")));
    }
    return { slot: this.slots.get(known), message: `${path.slice(known.length + 1)} ${message}`.trim() };
  }
}
