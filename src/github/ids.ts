import { z } from "zod";

export const idSchema = z.int().positive();
export const shaSchema = z.string().regex(/^[0-9a-f]{40}([0-9a-f]{24})?$/);
export const nameSchema = z.string().regex(/^(?!\.\.?$)[\w.-]{1,100}$/);
