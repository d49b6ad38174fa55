export interface Run {
  length: number
  place: number
}

/** A box with more than one line, standing also for the wrappers around it that hold nothing else. */
export interface Group {
  parent: Group | undefined
  index: number
  from: number
  to: number
  depth: number
  /** The words of its tags, classes, IDs and roles. */
  names: number[]
  /** How many siblings are made like it. */
  likeSiblings: number
  /** The length of the longest run of like groups that it is in, such as a thread's posts, and its place there. */
  run: Run
  /** Equal for groups that are reached through like elements. */
  path: number
  /** The landmarks that it is, or is in. */
  marks: number
}

/** A line, with the wrappers around it. */
export interface Leaf extends Omit<Group, 'from' | 'to' | 'parent'> {
  parent: Group
  width: number
  /** Its first words. */
  words: number[]
  /** 1 to 6 for a heading. */
  level: number
  /** The last heading before it whose container it is in, or -1. */
  heading: number
}
