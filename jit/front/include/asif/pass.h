/* What a pass may ask of a function, and do to it.

   Define `void run(void)`. It is called once for each function, with fresh variables. */
#pragma once
#include <stdio.h>
#include <stdlib.h>

void run(void);

/* A value is an instruction, a constant, a parameter or the address of a global. Blocks are
   numbered from 1 to block_count(), each after the blocks that dominate it. */
typedef int Value, Block;
enum { NONE };

/* OTHER is all the rest, such as floating point and atomic updates. Some of it writes memory. */
typedef enum {
    OTHER, CONSTANT, UNDEF, GLOBAL, PARAMETER,
    ALLOCA, LIFETIME_START, LIFETIME_END, LOAD, STORE, COPY, FILL, PTRADD,
    ADD, SUB, MUL, SDIV, UDIV, SREM, UREM, AND, OR, XOR, SHL, LSHR, ASHR,
    EQ, NE, SLT, SLE, SGT, SGE, ULT, ULE, UGT, UGE,
    TRUNC, ZEXT, SEXT, SELECT, PHI, CALL, JUMP, BRANCH, SWITCH, RETURN
} Op;
typedef enum { VOID, I1, I8, I16, I32, I64, PTR, FLOAT, DOUBLE, LONG_DOUBLE, PAIR } Type;

/* Walking. Each loop declares its variable. It visits what was there when it began, except for
   what has been erased since, so you may edit as you go. */
#define EACH_BLOCK(b)                    ASIF_EACH(b, asif_blocks())
#define EACH_INSTRUCTION(i)              ASIF_EACH(i, asif_instructions())
#define EACH_IN_BLOCK(i, block)          ASIF_EACH(i, asif_in_block(block))
#define EACH_OPERAND(v, instruction)     ASIF_EACH(v, asif_operands(instruction))
#define EACH_USER(i, value)              ASIF_EACH(i, asif_users(value))
#define EACH_SUCCESSOR(b, block)         ASIF_EACH(b, asif_successors(block))
#define EACH_PREDECESSOR(b, block)       ASIF_EACH(b, asif_predecessors(block))
enum { ENTRY = 1 };
int block_count(void);
Block block_of(Value);                   /* NONE unless it is an instruction */
Value first_in(Block), last_in(Block);   /* the last is a jump, a branch, a switch or a return */
Value next_of(Value), previous_of(Value); /* NONE at the end of the block */
int use_count(Value);
int is_erased(Value);

/* Looking at one value. */
Op op_of(Value);
Type type_of(Value);
Value operand(Value, int n);             /* from 0. A branch's is its condition */
Block target(Value jump, int n);         /* a branch goes to 0 if true, and to 1 if false */
Value incoming(Value phi, Block from);
long signed_value(Value constant);       /* its bits, read either way. A true I1 is -1, or 1 */
unsigned long unsigned_value(Value constant);
int bits_of(Type);
int is_call_to(Value, const char *name);
int has_side_effect(Value);              /* it matters even if nothing uses its result */
int is_movable(Value);                   /* it only computes or reads, and could stand elsewhere */
int may_fault(Value);                    /* some operands make it crash */

/* An access is a LOAD, a STORE, a FILL or a COPY. That of a COPY is what it writes. */
#define UNKNOWN (-0x7fffffffffffffffL - 1)
Value address_of(Value access);
Value stored_value(Value store);
long size_of(Value access_or_alloca);    /* in bytes, or UNKNOWN */
int is_plain(Value access);              /* neither volatile nor atomic */
int is_auto_init(Value);                 /* -ftrivial-auto-var-init put it there */
int reads_memory(Value), writes_memory(Value);
int is_only_here(Value global);          /* a static that no other function or object names */

/* A number of your own for each value and block, which starts as 0. */
long note_of(int value_or_block);
void set_note(int value_or_block, long);

/* The analysis `addresses`: a pointer as an object or another pointer, plus so many bytes. */
Value base_of(Value pointer);
long offset_of(Value pointer);           /* or UNKNOWN */

/* The analysis `alias`. MUST_ALIAS is the very same bytes, and PARTIAL_ALIAS some of them. */
enum { NO_ALIAS, MAY_ALIAS, PARTIAL_ALIAS, MUST_ALIAS };
int alias(Value access, Value other);
int covers(Value access, Value other);   /* every byte of the other is surely one of its own */
int may_read(Value instruction, Value access), may_write(Value instruction, Value access);
int is_safe_to_load(Value access);       /* its bytes lie in a variable, so reading cannot fault */

/* The analysis `escape`. */
int escapes(Value alloca);               /* its address may be seen elsewhere */

/* The analysis `dominators`. A block dominates itself. */
#define EACH_CHILD(b, block)             ASIF_EACH(b, asif_children(block))
#define EACH_IN_FRONTIER(b, block)       ASIF_EACH(b, asif_frontier(block))
int dominates(Block above, Block below);
Block idom_of(Block);                    /* NONE for the entry */

/* The analysis `loops`. A loop is named by its header, and inner loops come first. */
#define EACH_LOOP(loop)                  ASIF_EACH(loop, asif_loops())
#define EACH_IN_LOOP(i, loop)            ASIF_EACH(i, asif_in_loop(loop))
#define EACH_EXIT(b, loop)               ASIF_EACH(b, asif_exits(loop)) /* only the loop leads there */
Block preheader_of(Block loop);          /* the one block that enters it, with a jump */
int is_in_loop(int value_or_block, Block loop);
int is_sure_to_run(Value, Block loop);   /* once the loop has been entered */

/* Editing. To put something before a phi is to put it after the block's last phi. */
void replace(Value instruction, Value with); /* in every user, and then erases it */
void erase(Value instruction);           /* nothing may still use it when the pass ends */
void move_before(Value instruction, Value place);
void set_operand(Value instruction, int n, Value);
void make_jump(Block from, Block to);    /* in place of a branch that might have gone there */
Value constant(Type, long), undefined(Type);
Value insert_alloca(long size);
Value insert_load(Type, Value address, Value before);
Value insert_store(Value address, Value stored, Value before);
Value insert_binary(Op, Value left, Value right, Value before); /* from ADD to UGE */
Value insert_phi(Type, Block);
void add_incoming(Value phi, Block from, Value);

/* Telling. A remark is shown with the pass's changes. printf works too. */
void remark(Value instruction, const char *text);
void dump(int value_or_block), dump_function(void);

/* What the loops are made of. */
#define ASIF_EACH(x, list) for (int x##_list = (list), x; (x = asif_next(x##_list));)
int asif_next(int list), asif_blocks(void), asif_instructions(void), asif_in_block(Block);
int asif_operands(Value), asif_users(Value), asif_successors(Block), asif_predecessors(Block);
int asif_children(Block), asif_frontier(Block), asif_loops(void), asif_in_loop(Block), asif_exits(Block);
