//! `#[derive(Content)]`: feeds every field, and an enum's variant number, to a digester.
//!
//! A field marked `#[content(skip)]` is left out. That is for caches and for data derived from the other fields.

#![deny(missing_docs)]

use proc_macro::TokenStream;
use quote::{format_ident, quote};
use syn::{Data, DeriveInput, Fields, parse_macro_input, parse_quote};

/// Implements `kinora_base::Content` for a struct or an enum whose fields all implement it.
#[proc_macro_derive(Content, attributes(content))]
pub fn derive_content(input: TokenStream) -> TokenStream {
    let mut input = parse_macro_input!(input as DeriveInput);
    for parameter in input.generics.type_params_mut() {
        parameter.bounds.push(parse_quote!(::kinora_base::Content));
    }
    let variants: Vec<(syn::Path, &Fields)> = match &input.data {
        Data::Struct(data) => vec![(parse_quote!(Self), &data.fields)],
        Data::Enum(data) => data
            .variants
            .iter()
            .map(|syn::Variant { ident, fields, .. }| (parse_quote!(Self::#ident), fields))
            .collect(),
        Data::Union(_) => return syn::Error::new_spanned(&input, "a union has no content").into_compile_error().into(),
    };
    let arms = variants.iter().zip(0u16..).map(|((path, fields), number)| {
        let tag = (variants.len() > 1).then(|| quote!(::kinora_base::Content::feed(&#number, digester);));
        let members: Vec<_> = (fields.iter().zip(fields.members()))
            .filter(|(field, _)| !field.attrs.iter().any(|attribute| attribute.path().is_ident("content")))
            .map(|(_, member)| member)
            .collect();
        let names: Vec<_> = members.iter().map(|member| format_ident!("field_{}", member)).collect();
        quote!(#path { #(#members: #names,)* .. } => { #tag #(::kinora_base::Content::feed(#names, digester);)* })
    });
    let name = &input.ident;
    let (generics, arguments, bounds) = input.generics.split_for_impl();
    quote! {
        impl #generics ::kinora_base::Content for #name #arguments #bounds {
            fn feed(&self, digester: &mut ::kinora_base::Digester) {
                match self { #(#arms)* }
            }
        }
    }
    .into()
}
