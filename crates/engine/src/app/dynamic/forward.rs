//! The macro that makes a wrapper stand for a value of any type.

/// Forwards the methods of a trait from a wrapper to the typed value that it holds. Each method is
/// written once, with the body that calls the typed value. The macro declares it in the object-safe
/// trait `$object`, implements it there, and makes the wrapper's own method call it. The items
/// under `also` go into `$object` alone, and those under `own` into the wrapper's `impl` alone.
macro_rules! forward {
    (
        impl $public:path, for $wrapper:ty, through $object:ident, as $typed:ident: $holder:ty;
        own { $($own:tt)* }
        $(also { $(
            fn $extra:ident($($extra_name:ident: $extra_type:ty),*) $(-> $extra_output:ty)?
            $extra_body:block
        )* })?
        $(fn $method:ident($($name:ident: $type:ty),*) $(-> $output:ty)? $body:block)*
    ) => {
        pub(super) trait $object {
            $($(fn $extra(&self, $($extra_name: $extra_type),*) $(-> $extra_output)?;)*)?
            $(fn $method(&self, $($name: $type),*) $(-> $output)?;)*
        }

        impl<G: Solvable> $object for $holder {
            $($(fn $extra(&self, $($extra_name: $extra_type),*) $(-> $extra_output)? {
                let $typed = &self.0;
                $extra_body
            })*)?
            $(fn $method(&self, $($name: $type),*) $(-> $output)? {
                let $typed = &self.0;
                $body
            })*
        }

        impl $public for $wrapper {
            $($own)*
            $(fn $method(&self, $($name: $type),*) $(-> $output)? {
                $object::$method(&*self.erased, $($name),*)
            })*
        }
    };
}
pub(super) use forward;
